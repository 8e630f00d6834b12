"""Note the code and weights that each stage uses, so that DVC reruns it when they change."""

from filmgrammar.errors import reported
from filmgrammar.study.init import warn_if_outdated
from filmgrammar.study.stamps import write_stamps
from filmgrammar.study.workspace import bring_untracked


def main() -> None:
    bring_untracked()
    write_stamps()
    warn_if_outdated()


if __name__ == "__main__":
    with reported():
        main()
