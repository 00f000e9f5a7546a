package workbook.calls.internal.job;

import static java.nio.charset.StandardCharsets.UTF_16;

import java.io.EOFException;
import java.io.IOException;
import java.io.InputStream;
import java.nio.charset.Charset;
import java.util.HexFormat;
import java.util.List;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.zip.ZipException;
import workbook.calls.internal.task.TextFiles;

/**
 * Rejects an input file whose first bytes show that it is not plain text in the job's encoding. A decoder cannot do
 * this: ISO-8859-1 accepts any bytes, and a PDF file can be valid UTF-8. It never chooses an encoding. Stateless.
 */
public final class HeaderValidator {
    public static final String INVALID_GZIP = "has the suffix .gz, but is truncated, corrupt or not in gzip format";

    /** The bytes that a file starts with, as a regular expression over their lowercase hexadecimal digits. */
    private record Signature(Pattern pattern, String name) {
        Signature(String hexPattern, String name) {
            this(Pattern.compile(hexPattern), name);
        }

        boolean matches(String header) {
            return pattern.matcher(header).lookingAt();
        }
    }

    private static final int HEADER_BYTES = 16;

    private static final List<Signature> ARCHIVE_FORMATS = List.of(
            new Signature("1f8b08", "gzip"),
            new Signature("425a683.(314159265359|177245385090)", "bzip2"),
            new Signature("fd377a585a00", "xz"),
            new Signature("28b52ffd", "Zstandard"),
            new Signature("04224d18", "LZ4"),
            new Signature("789c", "zlib"),
            new Signature("377abcaf271c", "7z"),
            new Signature("526172211a07", "RAR"));

    private static final List<Signature> DOCUMENT_FORMATS = List.of(
            new Signature("504b(0304|0506)", "a zip archive or an Office document"),
            new Signature("d0cf11e0a1b11ae1", "an Office document"),
            new Signature("255044462d3.2e", "a PDF document"),
            new Signature("7b5c72746631", "an RTF document"));

    /** UTF-32 is first, because its little-endian mark starts with that of UTF-16. */
    private static final List<Signature> BYTE_ORDER_MARKS = List.of(
            new Signature("fffe0000", "UTF-32"),
            new Signature("0000feff", "UTF-32"),
            new Signature("fffe", "UTF-16"),
            new Signature("feff", "UTF-16"),
            new Signature("efbbbf", "UTF-8"));

    private HeaderValidator() {}

    /** Throws {@link workbook.kit.InvalidInputException} if {@code file} does not start as {@code encoding} text. */
    static void validate(InputFile file, Charset encoding) throws IOException {
        String header = HexFormat.of().formatHex(readHeader(file));
        Optional<String> problem = findSignature(ARCHIVE_FORMATS, header)
                .map(format -> "contains " + format.name() + " data, not plain text. Decompress it first")
                .or(() -> findSignature(DOCUMENT_FORMATS, header)
                        .map(format -> "is " + format.name() + ", not plain text. Save its text as a UTF-8 file"))
                .or(() -> checkByteOrderMark(header, encoding));
        if (problem.isPresent()) {
            throw file.createError(problem.get());
        }
    }

    private static byte[] readHeader(InputFile file) throws IOException {
        try (InputStream in = TextFiles.openStream(file.path())) {
            return in.readNBytes(HEADER_BYTES);
        } catch (ZipException | EOFException _) {
            throw file.createError(INVALID_GZIP);
        }
    }

    private static Optional<Signature> findSignature(List<Signature> signatures, String header) {
        return signatures.stream()
                .filter(signature -> signature.matches(header))
                .findFirst();
    }

    private static Optional<String> checkByteOrderMark(String header, Charset encoding) {
        Optional<Signature> mark = findSignature(BYTE_ORDER_MARKS, header);
        if (mark.isPresent()) {
            String decoded =
                    new String(HexFormat.of().parseHex(mark.get().pattern().pattern()), encoding);
            return decoded.isEmpty() || decoded.equals("\uFEFF")
                    ? Optional.empty()
                    : Optional.of(("has a %1$s byte-order mark, but the job's encoding is %2$s. "
                                    + "If every input file is %1$s, use --encoding %1$s; else save them all as UTF-8")
                            .formatted(mark.get().name(), encoding.name()));
        }
        // Without a mark, Java's UTF-16 decoder assumes big-endian, and accepts almost any bytes.
        if (encoding.equals(UTF_16) && !header.isEmpty()) {
            return Optional.of("has no byte-order mark, which --encoding UTF-16 requires. If every input file is "
                    + "UTF-16, use --encoding UTF-16LE or UTF-16BE; else save them all as UTF-8");
        }
        return Optional.empty();
    }
}
