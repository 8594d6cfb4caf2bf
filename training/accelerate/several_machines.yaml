# Start it on every machine, with --machine_rank 0, 1, ... and the --main_process_ip of machine 0.
# To resume, they must share --output_dir. Each fills its own feature cache.
compute_environment: LOCAL_MACHINE
distributed_type: MULTI_GPU
num_machines: 2
num_processes: 16  # Over all machines.
main_process_port: 29500
rdzv_backend: static
same_network: true
mixed_precision: bf16
