"""What each modality adds to a shot's record. The stages and `analyze` both call these."""
