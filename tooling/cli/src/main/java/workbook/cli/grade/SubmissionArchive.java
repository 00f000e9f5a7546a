package workbook.cli.grade;

import com.fasterxml.jackson.annotation.JsonIgnoreProperties;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import workbook.cli.catalogue.CourseModule;
import workbook.cli.catalogue.Workbook;
import workbook.cli.files.FileOperations;
import workbook.cli.files.InMemoryFileTree;
import workbook.cli.files.Toml;
import workbook.kit.InvalidInputException;

/** The zip that a student submits: their unmodified Java files and a manifest with {@code studentId}. */
public record SubmissionArchive(String studentId) {
    static final String MANIFEST_FILE = "submission.toml";
    private static final int FORMAT_VERSION = 1;

    @JsonIgnoreProperties(ignoreUnknown = true)
    private record Manifest(Integer format, Optional<String> student) {}

    public SubmissionArchive {
        if (!studentId.matches("[\\p{L}\\p{N}][\\p{L}\\p{M}\\p{N} ._@+-]{0,63}")) {
            throw new InvalidInputException(
                    "a student id must have at most 64 letters, digits, spaces and . _ @ + -, and start with a"
                            + " letter or a digit");
        }
    }

    static SubmissionArchive fromManifest(String text) {
        Manifest manifest = Toml.parse(MANIFEST_FILE, text, Manifest.class);
        if (manifest.format() != FORMAT_VERSION) {
            throw new InvalidInputException(MANIFEST_FILE + ": it was written by another version of the workbook");
        }
        return new SubmissionArchive(manifest.student().orElse(""));
    }

    /** Writes the archive to {@code zip}, and returns the number of Java files in it. */
    public int writeZip(Workbook workbook, Path zip) {
        if (!InMemoryFileTree.isZipName(zip)) {
            throw new InvalidInputException("the name must end in .zip: " + zip);
        }
        InMemoryFileTree.requireReplaceable(zip, MANIFEST_FILE, "an earlier pack");
        List<Path> files = workbook.getModules().stream()
                .flatMap(module ->
                        FileOperations.findFiles(module.getDirectory().resolve(CourseModule.MAIN_SOURCE_PATH), ".java")
                                .stream())
                .toList();
        InMemoryFileTree tree = new InMemoryFileTree(workbook.getRoot());
        files.forEach(tree::addFromDisk);
        tree.addFile(
                workbook.getRoot().resolve(MANIFEST_FILE),
                "format = " + FORMAT_VERSION + "\nstudent = " + Toml.quoteString(studentId) + "\n");
        // Read the zip as grade does, so that an exceeded size limit is reported before submission.
        tree.writeTo(
                zip,
                tempFile ->
                        new SubmissionSource(FileOperations.getFileName(zip), tempFile).readFiles(new IgnoredFiles()));
        return files.size();
    }
}
