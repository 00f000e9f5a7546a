package workbook.cli.build;

import java.nio.file.Path;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import workbook.cli.files.FileOperations;

/**
 * The output directory of one compilation. Each student file has its own subdirectory, so that a class path can combine
 * the classes of several compilations.
 *
 * @param studentClasses the top-level class name of each student file
 */
record CompiledClasses(Path directory, List<String> studentClasses) {
    Path getProvidedDirectory() {
        return directory.resolve("given");
    }

    Path getStudentDirectory(String studentClass) {
        return directory.resolve(studentClass);
    }

    Path getSignatureFile(String studentClass) {
        return directory.resolve(studentClass + ".txt");
    }

    Set<String> readSignatures(String studentClass) {
        return FileOperations.readText(getSignatureFile(studentClass)).lines().collect(Collectors.toSet());
    }
}
