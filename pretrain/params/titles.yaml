seed: 0
frames: {picture: 1300, titles: 800, blank: 250}
picture_weight: 1.0  # raise it for fewer pictures taken for titles, and more titles missed
inverse_penalty: 0.02
