package workbook.testkit;

import java.nio.file.Files;
import java.nio.file.Path;

/** Finds the workbook's root directory, whether the CLI, Maven or an IDE runs the test. */
public final class WorkbookRoot {
    public static final String PROPERTY = "workbook.root";

    private WorkbookRoot() {}

    public static Path findDirectory() {
        String configured = System.getProperty(PROPERTY);
        if (configured != null) {
            return Path.of(configured);
        }
        Path start = Path.of("").toAbsolutePath();
        for (Path directory = start; directory != null; directory = directory.getParent()) {
            if (Files.isRegularFile(directory.resolve("workbook"))) {
                return directory;
            }
        }
        throw new IllegalStateException("The working directory must be inside the workbook, but is " + start);
    }
}
