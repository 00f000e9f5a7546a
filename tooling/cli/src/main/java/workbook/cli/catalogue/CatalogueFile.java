package workbook.cli.catalogue;

import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import workbook.cli.files.Toml;
import workbook.kit.InvalidInputException;

/** A module's validated exercises.toml. */
record CatalogueFile(String title, List<ExerciseSpec> exercises) {
    private static final int MAX_NUMBER = 10_000;

    private record RootTable(String title, List<ExerciseTable> exercise) {}

    private record StepTable(String title, List<String> hints) {}

    private record ExerciseTable(
            String id,
            String title,
            List<String> files,
            Optional<String> test,
            List<String> needs,
            Boolean core,
            Integer points,
            Integer minutes,
            Optional<Boolean> hunt,
            String debrief,
            List<StepTable> step) {}

    private record Validator(String location) {
        void require(boolean condition, String message) {
            if (!condition) {
                throw new InvalidInputException(location + ": " + message);
            }
        }

        String requireNonBlank(String key, String value) {
            require(!value.isBlank(), "'" + key + "' must not be blank");
            return value;
        }

        int requireInRange(String key, int value) {
            require(value >= 0 && value <= MAX_NUMBER, "'" + key + "' must be an integer from 0 to " + MAX_NUMBER);
            return value;
        }
    }

    static CatalogueFile load(CourseModule module) {
        RootTable file = Toml.readFile(module.root(), module.getCatalogueFile(), RootTable.class);
        String location = module.name() + "/exercises.toml";
        List<ExerciseSpec> exercises = new ArrayList<>();
        Set<String> ownedFiles = new HashSet<>();
        for (ExerciseTable table : file.exercise()) {
            Validator validator = new Validator(location + ", exercise " + table.id());
            ExerciseSpec exercise = toExercise(module, table, validator);
            validator.require(
                    exercises.isEmpty() || getSortKey(exercises.getLast().id()) < getSortKey(table.id()),
                    "ids must be in ascending order");
            table.files().forEach(path -> validator.require(ownedFiles.add(path), path + " already has an owner"));
            exercises.add(exercise);
        }
        return new CatalogueFile(
                new Validator(location).requireNonBlank("title", file.title()), List.copyOf(exercises));
    }

    private static ExerciseSpec toExercise(CourseModule module, ExerciseTable table, Validator validator) {
        String prefix = Integer.parseInt(module.getNumber()) + ".";
        validator.require(
                Workbook.isExerciseId(table.id()) && table.id().startsWith(prefix),
                "'id' must be from " + prefix + "1 to " + prefix + "99");
        for (String id : table.needs()) {
            validator.require(
                    Workbook.isExerciseId(id) && getSortKey(id) < getSortKey(table.id()),
                    "'needs' lists '" + id + "', which is not an earlier exercise");
        }
        String filePattern = CourseModule.MAIN_SOURCE_PATH + "(/\\w+)+\\.java";
        validator.require(
                !table.files().isEmpty() && table.files().stream().allMatch(path -> path.matches(filePattern)),
                "'files' must list Java files below " + CourseModule.MAIN_SOURCE_PATH);
        validator.require(!table.step().isEmpty(), "at least one [[exercise.step]] is required");
        List<ExerciseSpec.Step> steps = new ArrayList<>();
        for (StepTable step : table.step()) {
            String title = validator.requireNonBlank("step.title", step.title());
            steps.add(new ExerciseSpec.Step(steps.size() + 1, title, List.copyOf(step.hints())));
        }
        return new ExerciseSpec(
                module,
                table.id(),
                validator.requireNonBlank("title", table.title()),
                table.files().stream().map(path -> module.name() + "/" + path).toList(),
                table.test().map(path -> module.name() + "/" + path),
                List.copyOf(table.needs()),
                table.core(),
                validator.requireInRange("points", table.points()),
                validator.requireInRange("minutes", table.minutes()),
                table.hunt().orElse(false),
                validator.requireNonBlank("debrief", table.debrief()).strip(),
                List.copyOf(steps));
    }

    /** Returns a key that sorts ids in course order, where 3.10 follows 3.9. */
    static int getSortKey(String id) {
        int dot = id.indexOf('.');
        return Integer.parseInt(id.substring(0, dot)) * 100 + Integer.parseInt(id.substring(dot + 1));
    }
}
