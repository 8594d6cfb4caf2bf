"""python training/reproduce.py [--help]"""

from shapewalk_hf.errors import run_script
from shapewalk_hf.training.reproduce import main

if __name__ == "__main__":
    run_script(main)
