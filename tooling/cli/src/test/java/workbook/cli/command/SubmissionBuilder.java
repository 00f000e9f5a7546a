package workbook.cli.command;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.nio.charset.Charset;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.UnaryOperator;
import java.util.zip.ZipEntry;
import java.util.zip.ZipOutputStream;
import workbook.cli.files.FileOperations;

/** Builds a submission in the layouts and encodings that students use. */
final class SubmissionBuilder {
    private final Map<String, String> files = new TreeMap<>();

    SubmissionBuilder withFile(String path, String text) {
        files.put(path, text);
        return this;
    }

    SubmissionBuilder mapPaths(UnaryOperator<String> mapper) {
        SubmissionBuilder copy = new SubmissionBuilder();
        files.forEach((oldPath, text) -> copy.withFile(mapper.apply(oldPath), text));
        return copy;
    }

    SubmissionBuilder withByteOrderMarkAndCrlf() {
        files.replaceAll((path, text) -> "\uFEFF" + text.replace("\n", "\r\n"));
        return this;
    }

    SubmissionBuilder withMacOsMetadata() {
        Map.copyOf(files)
                .keySet()
                .forEach(path -> withFile("__MACOSX/" + path.replaceFirst("[^/]*$", "._$0"), "\0\5\26\7"));
        return this;
    }

    Path writeDirectory(Path directory) {
        files.forEach((path, text) -> FileOperations.writeAtomically(directory.resolve(path), text));
        return directory;
    }

    Path writeZip(Path file) throws IOException {
        return writeZip(file, UTF_8);
    }

    /** Writes a zip whose entry names and contents are encoded in {@code charset}. */
    Path writeZip(Path file, Charset charset) throws IOException {
        Files.createDirectories(file.getParent());
        try (ZipOutputStream zip = new ZipOutputStream(Files.newOutputStream(file), charset)) {
            for (Map.Entry<String, String> entry : files.entrySet()) {
                zip.putNextEntry(new ZipEntry(entry.getKey()));
                zip.write(entry.getValue().getBytes(charset));
            }
        }
        return file;
    }
}
