package workbook.kit.spi;

import java.io.IOException;

/** Runs a job with the execution model of one module. */
public interface JobRunner {
    /** Returns the value of {@code --on} that selects this runner. */
    String getName();

    /**
     * Runs the job and returns after its output is committed. A failed or interrupted job leaves no output.
     *
     * @throws workbook.kit.InvalidInputException if {@code request} or the content of an input file is invalid
     * @throws workbook.kit.RunFailedException if the job fails
     */
    void run(JobRequest request, CommandContext context) throws IOException, InterruptedException;
}
