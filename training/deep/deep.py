"""`handcue train --from MODEL --deep`: one network, from its file to a new one."""

from collections.abc import Callable
from pathlib import Path
from typing import NamedTuple

from handcue.inference.models.runtime import Model
from handcue.training import recipe
from handcue.training.deep import students, teachers
from handcue.training.engine.batches import Sampler, Split
from handcue.training.engine.plan import Plan
from handcue.training.engine.run import Run, Setup
from handcue.training.export.restore import from_int8
from handcue.training.samplers.finder import finder_sample
from handcue.training.samplers.samples import Sample, tracker_sample
from handcue.training.samplers.sequences import sequence_sample
from handcue.training.samplers.verifier import verifier_sample


class Course(NamedTuple):
    plan: Plan
    student: type[students.Student]
    sampler: Sampler
    answer: Callable[[Path, Sample], teachers.Answer]
    easy_share: float  # these three are the teacher's
    mistake_share: float = 0
    mistake_weight: float = 1


COURSES = {
    "finder": Course(recipe.DEEP_FINDER, students.FinderStudent, finder_sample, teachers.finder_answer, 0.5, 0.2, 3),
    "tracker": Course(recipe.DEEP_TRACKER, students.TrackerStudent, tracker_sample, teachers.tracker_answer, 0.5, 0.2),
    "cnn3d": Course(recipe.DEEP_CNN3D, students.Cnn3dStudent, sequence_sample, teachers.cnn3d_answer, 0.5),
    "verifier": Course(recipe.DEEP_VERIFIER, students.VerifierStudent, verifier_sample, teachers.verifier_answer, 0.25),
}


def train_further(name: str, parent: Path, setup: Setup, data_digest: str, split: Split) -> None:
    course, graph = COURSES[name], from_int8(name, parent)
    run = Run(setup, data_digest, Model(parent, graph.kind).version)
    teacher = teachers.Teacher(
        course.sampler, course.answer, parent, course.easy_share, course.mistake_share, course.mistake_weight
    )
    with students.unit_filters(graph):
        run.fit(course.student(graph), course.plan, teacher, split)
    run.ship(graph, name, course.sampler, split)
