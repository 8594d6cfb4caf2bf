"""The `shapewalk` command, as `accelerate launch -m shapewalk_hf` runs it."""

from shapewalk_hf.cli.main import main

if __name__ == "__main__":
    main()
