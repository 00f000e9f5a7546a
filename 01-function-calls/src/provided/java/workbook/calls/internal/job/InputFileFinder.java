package workbook.calls.internal.job;

import java.io.IOException;
import java.nio.file.FileSystemLoopException;
import java.nio.file.FileVisitOption;
import java.nio.file.FileVisitResult;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.SimpleFileVisitor;
import java.nio.file.attribute.BasicFileAttributes;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Set;
import workbook.kit.InvalidInputException;

/** Lists the files of one input path. A directory is searched recursively, and hidden files are skipped. */
public final class InputFileFinder extends SimpleFileVisitor<Path> {
    private final List<InputFile> files = new ArrayList<>();

    private InputFileFinder() {}

    /** Like {@link #findFiles}, but throws {@link InvalidInputException} if there is none. */
    static List<InputFile> listFiles(Path input) throws IOException {
        List<InputFile> files = findFiles(input);
        if (files.isEmpty()) {
            throw createInputException(
                    input, "is a directory with no input file (names that start with _ or a dot are skipped)");
        }
        return files;
    }

    /** Returns the files sorted by path, so that the same input always produces the same splits. */
    public static List<InputFile> findFiles(Path input) throws IOException {
        // Hadoop does not read such an input either. Skipping it would hide that it was not counted.
        if (isHidden(input)) {
            throw createInputException(
                    input, "has a name that starts with _ or a dot, which jobs skip. Rename it, or leave it out");
        }
        InputFileFinder finder = new InputFileFinder();
        Files.walkFileTree(input, Set.of(FileVisitOption.FOLLOW_LINKS), Integer.MAX_VALUE, finder);
        finder.files.sort(Comparator.comparing(InputFile::path));
        return finder.files;
    }

    @Override
    public FileVisitResult preVisitDirectory(Path directory, BasicFileAttributes attributes) {
        return isHidden(directory) ? FileVisitResult.SKIP_SUBTREE : FileVisitResult.CONTINUE;
    }

    @Override
    public FileVisitResult visitFile(Path file, BasicFileAttributes attributes) throws IOException {
        if (isHidden(file)) {
            return FileVisitResult.CONTINUE;
        }
        // Links are followed, so an entry that is still a symbolic link is dangling.
        if (attributes.isSymbolicLink()) {
            throw createInputException(file, "is a broken symbolic link");
        }
        if (!attributes.isRegularFile()) {
            throw createInputException(file, "is not a regular file, so it cannot be split; save it to a file first");
        }
        if (!Files.isReadable(file)) {
            throw createInputException(file, "cannot be read");
        }
        // The attributes are read again: on Windows these come from the directory entry, which can be stale.
        files.add(InputFile.of(file));
        return FileVisitResult.CONTINUE;
    }

    @Override
    public FileVisitResult visitFileFailed(Path file, IOException failure) {
        if (isHidden(file)) {
            return FileVisitResult.CONTINUE;
        }
        if (failure instanceof FileSystemLoopException) {
            throw createInputException(file, "is a symbolic link to a directory that contains it");
        }
        throw createInputException(file, failure instanceof NoSuchFileException ? "does not exist" : "cannot be read");
    }

    /** The rule of Hadoop's {@code FileInputFormat}, which Spark's {@code textFile} uses too. */
    public static boolean isHidden(Path path) {
        String name = String.valueOf(path.getFileName());
        return name.startsWith("_") || (name.startsWith(".") && !name.equals(".") && !name.equals(".."));
    }

    private static InvalidInputException createInputException(Path file, String reason) {
        return new InvalidInputException("the input " + file + " " + reason);
    }
}
