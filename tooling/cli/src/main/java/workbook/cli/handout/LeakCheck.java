package workbook.cli.handout;

import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import java.util.zip.ZipEntry;
import java.util.zip.ZipInputStream;
import workbook.cli.catalogue.CourseModule;
import workbook.cli.catalogue.Workbook;
import workbook.cli.files.FileOperations;
import workbook.kit.RunFailedException;

/** Scans a written hand-out, including nested archives, and fails if it contains withheld content. */
final class LeakCheck {
    private static final String ARCHIVE_SEPARATOR = "!/";
    private static final Pattern FORBIDDEN_PATH =
            Pattern.compile("(^|/)(\\.git|\\.workbook)/|(^|/)answers/[\\d.]+\\.toml$");
    private static final Pattern ARCHIVE = Pattern.compile("(?i)\\.(jar|zip)$");
    private static final Pattern UNSUPPORTED_ARCHIVE =
            Pattern.compile("(?i)\\.(gz|tgz|bz2|xz|zst|7z|rar|bundle|pack)$");

    private final HandoutSelection selection;
    private final WithheldContent withheldContent;

    LeakCheck(Workbook workbook, HandoutSelection selection) {
        this.selection = selection;
        this.withheldContent = new WithheldContent(workbook, selection);
    }

    /** Scans {@code handout}, which is a directory or a zip. */
    void inspectHandout(Path handout) {
        try (Stream<Path> paths = Files.walk(handout)) {
            for (Path file : paths.filter(Files::isRegularFile).toList()) {
                if (file.equals(handout)) {
                    inspectArchive("", FileOperations.readBytes(file));
                } else {
                    inspectFile(FileOperations.toRelativePath(handout, file), FileOperations.readBytes(file));
                }
            }
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private void inspectArchive(String prefix, byte[] bytes) throws IOException {
        try (ZipInputStream zip = new ZipInputStream(new ByteArrayInputStream(bytes), StandardCharsets.ISO_8859_1)) {
            for (ZipEntry entry = zip.getNextEntry(); entry != null; entry = zip.getNextEntry()) {
                if (!entry.isDirectory()) {
                    inspectFile(prefix + entry.getName(), zip.readAllBytes());
                }
            }
        }
    }

    private void inspectFile(String path, byte[] bytes) throws IOException {
        Optional<String> leak = findLeak(path, bytes);
        if (leak.isPresent()) {
            throw new RunFailedException("nothing was written, because " + path + " contains " + leak.get());
        }
        if (ARCHIVE.matcher(path).find()) {
            inspectArchive(path + ARCHIVE_SEPARATOR, bytes);
        }
    }

    private Optional<String> findLeak(String path, byte[] bytes) {
        if (path.endsWith(".class")) {
            return Optional.of("a compiled exercise").filter(_ -> withheldContent.isStudentClass(path));
        }
        if (FORBIDDEN_PATH.matcher(path).find() || (path.startsWith("solutions/") && !isReleased(path))) {
            return Optional.of("instructor-only content");
        }
        if (UNSUPPORTED_ARCHIVE.matcher(path).find() && !path.contains(ARCHIVE_SEPARATOR)) {
            return Optional.of("compressed data that cannot be checked for answers");
        }
        return ARCHIVE.matcher(path).find()
                ? Optional.empty()
                : withheldContent.findLeak(new String(bytes, StandardCharsets.UTF_8));
    }

    private boolean isReleased(String path) {
        return selection.released().stream()
                .anyMatch(module ->
                        path.startsWith("solutions/" + module.name() + "/" + CourseModule.MAIN_SOURCE_PATH + "/"));
    }
}
