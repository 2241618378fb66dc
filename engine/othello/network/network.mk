# make network  trains the evaluation's network again (needs a GPU). It must follow `make weights`.
# NETWORK_EFFORT scales the number of games.
NETWORK_EFFORT ?= 1

.PHONY: network
network: $(BUILD)/bench/network
	$< engine/othello/search/network.zst $(NETWORK_EFFORT)
