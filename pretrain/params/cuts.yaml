members:  # networks whose votes are averaged, each with reels of its own
  - seed: 0
    film_frames: 850000
    rendered_takes: 500
    rendered_frames: 250000
    schedule: {steps: 2500, batch: 32, rate: 0.004, weight_decay: 0.05}
  - seed: 1
    film_frames: 600000
    rendered_takes: 250
    rendered_frames: 120000
    schedule: {steps: 1600, batch: 32, rate: 0.004, weight_decay: 0.1}
real_share: 0.3  # of the reels keep their film's own editing
# Fades, dissolves and wipes that the marks lack, by first and last frame (model-labelled).
# Training leaves them out. Scoring doesn't: finding one still counts as a false boundary.
unmarked:
  campus-promo: [[785, 797], [3380, 3395], [3752, 3762]]
  cartoon: [[345, 368], [1390, 1435]]
  hero-trailer: [[160, 232], [1155, 1195]]
  starship: [[25, 55]]
folds:  # films held out together; those of one kind share a fold
  - [bunny, steel-opening, concert]
  - [body-art-reel, cartoon, news, starship]
  - [campus-promo, hero-trailer, soccer]
  - [game-cinematic, game-trailer, surf-trailer]
architecture:
  width: 64
  steps: [1, 2, 4, 8, 16, 1, 2]
dropout: 0.1
target_weights: [1, 1, 0.5, 0.5, 0.5]  # none, cut, dissolve, fade, gradual
