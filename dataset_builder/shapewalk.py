"""Export the dataset as Parquet, split across the processes and machines of `accelerate launch`.

Takes the options of `shapewalk generate`, and writes the same rows. All machines must share the output's disk.
"""

import typer
from accelerate import Accelerator
from tqdm.auto import tqdm

from shapewalk_hf.cli.generate import generator
from shapewalk_hf.data.export import Export
from shapewalk_hf.errors import run_script


def write_my_share(export: Export, processes: int | None) -> dict[str, int] | None:
    if processes is not None:
        raise ValueError("Give the number of processes to `accelerate launch`, not with --num-proc.")
    state = Accelerator()
    state.wait_for_everyone()
    for shard in tqdm(
        export.shards[state.process_index :: state.num_processes], disable=not state.is_local_main_process
    ):
        export.write(shard)
    state.wait_for_everyone()
    rows = export.finish() if state.is_main_process else None
    state.end_training()
    return rows


if __name__ == "__main__":
    run_script(lambda: typer.run(generator(write_my_share)))
