"""`evofuzzy fit`."""

from functools import partial
from typing import Annotated, Any

from typer import Context, Option

from evofuzzy.cli.console import announcing_compilation, parse_settings, print_table, say
from evofuzzy.cli.options import (
    Data,
    Knowledge,
    Out,
    Overwrite,
    Settings,
    Target,
    Weight,
    reads_tables,
    run_folder,
)

MOST_PRINTED_RULES = 50


@reads_tables
def fit(
    context: Context,
    data: Data,
    target: Target = None,
    weight: Weight = None,
    method: Annotated[str, Option(metavar="NAME", help="The learner.")] = "additive",
    settings: Settings = None,
    knowledge: Knowledge = None,
    seed: Annotated[int, Option(metavar="N", min=0, max=2**32 - 1, help="The random seed.")] = 0,
    out: Out = None,
    overwrite: Overwrite = False,
    holdout: Annotated[bool, Option(help="Fit a second time, for an error on unseen rows.")] = True,
    plots: Annotated[bool, Option(help="Write pictures too, as PNG files.")] = True,
    **reading: Any,
) -> None:
    """Learn a front of rule models. Ctrl-C saves those found so far."""
    from evofuzzy.experiment.workers import head_start
    from evofuzzy.report.painter import PLOTS, Painter

    painter = Painter(context.with_resource(head_start(PLOTS))) if plots else None

    from evofuzzy.cli.wild import with_kept_rows
    from evofuzzy.data.load import load_dataset
    from evofuzzy.experiment.holdout import hold_out
    from evofuzzy.experiment.lock import locked
    from evofuzzy.experiment.methods import LEARNERS, find
    from evofuzzy.report import fit as report
    from evofuzzy.report.accuracy import accuracy_tables
    from evofuzzy.report.records import FIT, remove_interrupted, require_free

    reading |= {"weight": weight} if weight else {}
    dataset = load_dataset(data, target=target, **reading)
    learner = find(method, LEARNERS)
    dataset = dataset.with_classes() if learner.classifies else dataset
    learner = learner.for_data(dataset, method)
    learner = learner.with_settings(parse_settings(settings, knowledge)).for_a_terminal()
    model = learner.build(seed)
    folder = out or run_folder(dataset.name, method)
    run = report.describe_run(learner, seed, dataset, reading)
    with locked(folder), announcing_compilation():
        if not overwrite:
            require_free(folder, FIT, None if learner.parameters.get("max_time") else run)
        for line in dataset.describe():
            say(line)
        try:
            learn = partial(model.fit, dataset.X, dataset.y, dataset.weight)
            _, dataset = with_kept_rows(learn, dataset)
        except KeyboardInterrupt:
            say(report.keep_interrupted(folder, getattr(model, "front_", None), run))
            raise
        report.write_model(folder, model.front_, run)
        if overwrite:
            remove_interrupted(folder)
        if painter:
            painter.order("write_plots", folder, model.front_, report.sample_of(dataset))
        held = hold_out(learner, seed, dataset) if holdout else None
        if painter and held:
            painter.order("write_held_out_plot", folder, held.front, held.test)
        report.write_report(folder, model.front_, dataset, held)
        if painter:
            painter.finish()
    print(*model.system_.lines(MOST_PRINTED_RULES), "", sep="\n")
    for table in accuracy_tables(model.front_, dataset, held):
        print_table(table)
    say(f"Saved in {folder}. Open {folder / 'report.html'} to read every model of the front.")
