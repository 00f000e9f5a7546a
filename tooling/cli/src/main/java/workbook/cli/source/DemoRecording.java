package workbook.cli.source;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import workbook.cli.files.FileOperations;

/** A demo recorded on the reference solution, and a sibling file that lists the exercises whose code it ran. */
public record DemoRecording(Path file) {
    public Path getExerciseListFile() {
        return file.resolveSibling(FileOperations.getFileName(file) + ".exercises");
    }

    /** Whether the recording is complete. The exercise list is written last. */
    public boolean exists() {
        return Files.exists(getExerciseListFile());
    }

    public List<String> readExerciseIds() {
        return FileOperations.readText(getExerciseListFile()).lines().toList();
    }
}
