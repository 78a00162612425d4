"""The default model: SmolLM2-135M-Instruct with our adapter, run in this process."""
