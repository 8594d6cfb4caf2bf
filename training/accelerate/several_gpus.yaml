compute_environment: LOCAL_MACHINE
distributed_type: MULTI_GPU
num_machines: 1
num_processes: 8  # One for each GPU: change it here, or with --num_processes.
mixed_precision: bf16
