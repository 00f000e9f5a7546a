package workbook.cli.command;

import java.nio.file.Path;
import picocli.CommandLine.Command;
import picocli.CommandLine.Parameters;
import workbook.cli.catalogue.ExerciseSpec;
import workbook.cli.files.FileOperations;
import workbook.cli.student.StudentWorkspace;

/** Base class of {@code skip}, {@code reset} and {@code restore}, which replace an exercise's files. */
@SuppressWarnings("NullAway.Init") // picocli sets the field
abstract class ExerciseFileCommand extends Subcommand {
    @Parameters(paramLabel = "ID", description = "An exercise.")
    private String id;

    /** Replaces the files of {@code exercise} and returns the message to print. */
    abstract String applyToExercise(StudentWorkspace workspace, ExerciseSpec exercise);

    @Override
    public final Integer call() {
        requireUpgradedFiles();
        getConsole()
                .printWrapped(applyToExercise(
                        new StudentWorkspace(getWorkbook()), getWorkbook().getExercise(id)));
        return WorkbookCommand.SUCCESS;
    }

    final String formatBackupMessage(Path backup) {
        return "\nThe previous files are backed up in "
                + FileOperations.toRelativePath(getWorkbook().getRoot(), backup);
    }

    final String formatRestoreMessage() {
        return "\nTo restore your own version: ./workbook restore " + id;
    }

    @Command(name = "skip", description = "Skip an exercise by applying its reference solution.")
    static final class SkipCommand extends ExerciseFileCommand {
        @Override
        String applyToExercise(StudentWorkspace workspace, ExerciseSpec exercise) {
            return "Applied the reference solution of " + exercise.formatLabel() + "."
                    + formatBackupMessage(workspace.skipExercise(exercise)) + formatRestoreMessage();
        }
    }

    @Command(name = "reset", description = "Reset an exercise to its starter.")
    static final class ResetCommand extends ExerciseFileCommand {
        @Override
        String applyToExercise(StudentWorkspace workspace, ExerciseSpec exercise) {
            return "Reset to the starter of " + exercise.formatLabel() + "."
                    + formatBackupMessage(workspace.resetExercise(exercise)) + formatRestoreMessage();
        }
    }

    @Command(name = "restore", description = "Restore your own version after a skip or a reset.")
    static final class RestoreCommand extends ExerciseFileCommand {
        @Override
        String applyToExercise(StudentWorkspace workspace, ExerciseSpec exercise) {
            return workspace
                    .restoreExercise(exercise)
                    .map(backup -> "Restored your own version of " + exercise.formatLabel() + "."
                            + formatBackupMessage(backup))
                    .orElse("The files of " + exercise.id() + " already match your latest backup.");
        }
    }
}
