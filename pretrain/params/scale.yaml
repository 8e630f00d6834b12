seed: 0
weight_penalty: 0.003
bias_penalty: 0.1
still_weight: 0.5  # of a naazanin still, against a shot of a film
