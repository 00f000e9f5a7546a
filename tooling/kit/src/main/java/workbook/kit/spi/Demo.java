package workbook.kit.spi;

import java.io.IOException;
import java.nio.file.Path;
import java.util.Optional;

/** A module's terminal demo. All of its output is derived from running the module's code. */
public interface Demo {
    /** Returns the module id, such as {@code 02}. */
    String getModuleId();

    /** Returns the option that selects this demo, without its dashes, or empty for the module's default demo. */
    default Optional<String> getOptionName() {
        return Optional.empty();
    }

    String getTitle();

    /**
     * Runs the demo on the UTF-8 text file {@code input}.
     *
     * @throws workbook.kit.RunFailedException if the module's code produces an incorrect result
     */
    void run(Path input, CommandContext context) throws IOException, InterruptedException;
}
