# The recording library is also CUDA's runtime for a .cu file on the CPU, whose headers warpwalk carries.
RECORDER += $(wildcard engine/record/library/cpu/*.c)
PRODUCT  += $(call objects,$(addsuffix .embedded,engine/record/warpwalk.h $(wildcard engine/record/library/cpu/include/*)))

$(BUILD)/libwarpwalk-record.so: $(call objects,$(wildcard kernels/base/executor/run/*.c))
$(BUILD)/libwarpwalk-record.so: private override LDFLAGS += \
    -Wl,-u,make_fcontext,-u,jump_fcontext,-u,ontop_fcontext,--exclude-libs,ALL -l:libboost_context.a
