package workbook.calls.internal.task;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.InputStream;
import java.io.InputStreamReader;
import java.io.Reader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Locale;
import java.util.zip.GZIPInputStream;

/** Opens a whole input file outside a task, and decompresses it if it is a gzip file. Stateless. */
public final class TextFiles {
    private TextFiles() {}

    /** Like Hadoop's {@code CompressionCodecFactory}, this uses only the file name's suffix. */
    public static boolean isGzip(String fileName) {
        return fileName.toLowerCase(Locale.ROOT).endsWith(".gz");
    }

    public static InputStream openStream(Path file) throws IOException {
        InputStream in = Files.newInputStream(file);
        try {
            return isGzip(file.toString()) ? new GZIPInputStream(in) : in;
        } catch (IOException e) {
            in.close();
            throw e;
        }
    }

    public static Reader openUtf8Reader(Path file) throws IOException {
        return new InputStreamReader(openStream(file), UTF_8.newDecoder());
    }
}
