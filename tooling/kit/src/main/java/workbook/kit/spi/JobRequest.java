package workbook.kit.spi;

import java.nio.charset.Charset;
import java.nio.file.Path;
import java.util.List;

/** The job parameters from the command line. */
public record JobRequest(String job, List<Path> inputs, Path output, int reducers, long splitBytes, Charset encoding) {
    public static final int MAX_REDUCERS = 1_000;

    public JobRequest {
        inputs = List.copyOf(inputs);
    }
}
