"""accelerate launch training/train_editor.py [--help]"""

from shapewalk_hf.errors import run_script
from shapewalk_hf.training.train_editor import main

if __name__ == "__main__":
    run_script(main)
