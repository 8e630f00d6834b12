seed: 0
frames: {picture: 1600, titles: 900, blank: 150}
picture_weight: 2.0  # a picture taken for titles loses its labels, which is the worse mistake
inverse_penalty: 0.02
