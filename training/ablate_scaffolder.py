"""python training/ablate_scaffolder.py [--help]"""

from shapewalk_hf.errors import run_script
from shapewalk_hf.training.ablate_scaffolder import main

if __name__ == "__main__":
    run_script(main)
