from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from shapewalk_hf.cli.shared import ChainCategory, Front, Up
from shapewalk_hf.storage import check_new_folder

ON_A_TABLE = "Outside data"


def evaluate(
    output: Annotated[Path, Option("--output", "-o", help="A new folder, for JSON, Markdown and plots.")],
    editors: Annotated[
        list[str] | None,
        Argument(help="Bundled names, folders or Hub ids, or folders of predictions. Or one edit classifier."),
    ] = None,
    num_chains: Annotated[int | None, Option("--num-chains", "-n", help="Only the first so many chains.")] = None,
    autoencoder: Annotated[str | None, Option(help="For CD-Rec and L2. By default the first editor's own.")] = None,
    diagnostics: Annotated[bool, Option(help="Add rows for other words and wordings, and the oracles.")] = True,
    inputs: Annotated[
        bool, Option("--inputs", help="Only write each chain's source and instructions, to make predictions from.")
    ] = False,
    table: Annotated[
        Path | None, Option(help="A CSV of source, instruction and perhaps target.", rich_help_panel=ON_A_TABLE)
    ] = None,
    shapes: Annotated[
        Path | None, Option(help="The folder of its shapes, if not its own.", rich_help_panel=ON_A_TABLE)
    ] = None,
    listener: Annotated[
        str, Option(help="The edit classifier that gives LAB.", rich_help_panel=ON_A_TABLE)
    ] = "shapewalk-classifier",
    category: ChainCategory = "chair",
    up: Up = None,
    front: Front = None,
) -> None:
    """Run the benchmark."""
    check_new_folder(output)
    if bool(editors) == inputs:
        raise ValueError("Name what to evaluate, as in: shapewalk evaluate shapewalk-mlp -o results. Or use --inputs.")
    if table and (num_chains or autoencoder or inputs):
        raise ValueError(
            "--num-chains, --autoencoder and --inputs are for the test chains. Leave them out with --table."
        )
    if not table and (shapes or up or front or category != "chair" or listener != "shapewalk-classifier"):
        raise ValueError(
            "--shapes, --listener, --category, --up and --front need a --table. The test chains are chairs."
        )
    from shapewalk_hf.evaluation import benchmark, chains, contestants, markdown, outside, recognition, report
    from shapewalk_hf.evaluation.processes import this_process
    from shapewalk_hf.evaluation.tables import EditTable

    results: benchmark.Results | outside.TableResults | recognition.Recognition
    state = this_process()
    if not editors:
        state.on_main_process(contestants.write_inputs)(chains.frozen_chains(num_chains), output)
        state.print(f"Wrote {output}. Save the shape after edit N of a chain beside its source, as N.npy or N.glb.")
        return
    if table:
        results = outside.evaluate_table(editors, EditTable.read(table, shapes, category, up, front), listener)
    elif len(editors) == 1 and recognition.is_classifier(editors[0]):
        results = recognition.evaluate_classifier(editors[0], num_chains)
    else:
        results = benchmark.evaluate(editors, autoencoder=autoencoder, num_chains=num_chains, diagnostics=diagnostics)
    report.write_report(results, output)
    state.print(markdown.summary(results) if isinstance(results, benchmark.Results) else results.markdown())
    state.print(f"Wrote {output}.")
    state.destroy_process_group()
