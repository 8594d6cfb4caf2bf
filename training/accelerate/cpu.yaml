# accelerate launch --config_file training/accelerate/cpu.yaml training/train_diffusion.py
compute_environment: LOCAL_MACHINE
distributed_type: "NO"
use_cpu: true
num_machines: 1
num_processes: 1
mixed_precision: "no"  # bf16 is about twice as fast on a CPU that has it, and much slower on one that does not.
