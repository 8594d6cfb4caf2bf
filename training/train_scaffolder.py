"""accelerate launch training/train_scaffolder.py [--help]"""

from shapewalk_hf.errors import run_script
from shapewalk_hf.training.train_scaffolder import main

if __name__ == "__main__":
    run_script(main)
