# The executor, and $(CU_TO_CPU) OUT.so SOURCE.cu [FLAG...], which compiles a source for it.
EXECUTOR     := kernels/base/executor
RUN_PACKAGES  += libboost-context-dev
TEST_PACKAGES += libboost-context-dev
LINT_PACKAGES += libboost-context-dev
FUZZ_PACKAGES += libboost-context-dev
LDLIBS       += -l:libboost_context.a
PRODUCT      += $(OBJ)/$(EXECUTOR)/files.o
CU_TO_CPU     = mkdir -p $@.files && $(OBJ)/cu-to-cpu g++ $@.files

$(call objects,$(wildcard $(EXECUTOR)/run/*.c)): override CFLAGS := $(filter-out -fsanitize% -fno-sanitize%,$(CFLAGS)) \
    -fPIC -fvisibility=hidden

$(OBJ)/$(EXECUTOR)/%.o: $(EXECUTOR)/%.cpp $(EXECUTOR)/module.h $(EXECUTOR)/compile.h
	@mkdir -p $(@D); echo '  CXX  $<'; g++ -I. -O2 -Wall -Wextra $(WERROR) -fPIC -fvisibility=hidden -fno-exceptions \
	    -c $< -o $@

# What compile_prepare writes.
$(OBJ)/$(EXECUTOR)/files.o: $(wildcard $(EXECUTOR)/include/*) $(EXECUTOR)/module.h $(OBJ)/$(EXECUTOR)/hooks.o
	@{ printf '%s\n' '.section .rodata' '.globl executor_files' 'executor_files:'; \
	    printf '.asciz "%s"\n.long 2f - 1f\n1: .incbin "%s"\n2:\n' \
	        $(foreach path,$^,$(patsubst module.h,warpwalk_module.h,$(notdir $(path))) $(path)); \
	    printf '%s\n' '.byte 0' '.section .note.GNU-stack,"",%progbits'; } | $(CC) -x assembler -c - -o $@

$(OBJ)/cu-to-cpu: $(addprefix $(OBJ)/$(EXECUTOR)/,tool.o files.o compile.c.o rewrite.c.o)
	@echo '  LINK $@'; $(CC) $(CFLAGS) $(LDFLAGS) -o $@ $^
