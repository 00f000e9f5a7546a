package workbook.cli.catalogue;

import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import workbook.cli.files.ContentHasher;
import workbook.cli.files.FileOperations;

/**
 * One numbered module of the workbook and the paths of its files.
 *
 * @param name the directory name, such as {@code 02-async-dispatcher}
 */
public record CourseModule(Path root, String name) {
    /** The source root of the student's files in a module, and of the reference in its solution directory. */
    public static final String MAIN_SOURCE_PATH = "src/main/java";

    /** Returns the two-digit module number, such as {@code 02}. */
    public String getNumber() {
        return name.substring(0, 2);
    }

    public Path getDirectory() {
        return root.resolve(name);
    }

    public Path getSolutionDirectory() {
        return root.resolve("solutions").resolve(name);
    }

    public Path getProvidedSourceDirectory() {
        return getDirectory().resolve("src/provided/java");
    }

    /** Returns the source root of the demos and visualizations, which are compiled with the provided code. */
    public Path getDemoSourceDirectory() {
        return getDirectory().resolve("src/demo/java");
    }

    public Path getProvidedResourceDirectory() {
        return getDirectory().resolve("src/provided/resources");
    }

    public Path getTestSourceDirectory() {
        return getDirectory().resolve("src/test/java");
    }

    public Path getTestResourceDirectory() {
        return getDirectory().resolve("src/test/resources");
    }

    /** Returns the directories that the student must not edit. */
    public List<Path> getReadOnlyDirectories() {
        return List.of(
                getProvidedSourceDirectory(),
                getDemoSourceDirectory(),
                getProvidedResourceDirectory(),
                getTestSourceDirectory(),
                getTestResourceDirectory());
    }

    public String hashReadOnlyFiles() {
        ContentHasher hasher = new ContentHasher();
        getReadOnlyDirectories().stream()
                .flatMap(directory -> FileOperations.findFiles(directory, "").stream())
                .forEach(file -> hasher.update(FileOperations.readBytes(file)));
        return hasher.toHexDigest();
    }

    /** Returns the files and directories that are required to grade this module. */
    public List<Path> getGradingPaths() {
        return Stream.concat(
                        Stream.of(
                                getDirectory().resolve("pom.xml"),
                                getCatalogueFile(),
                                getSolutionDirectory().resolve(MAIN_SOURCE_PATH)),
                        getReadOnlyDirectories().stream())
                .toList();
    }

    public Path getCatalogueFile() {
        return getDirectory().resolve("exercises.toml");
    }

    public Path getLessonFile() {
        return getDirectory().resolve("README.md");
    }
}
