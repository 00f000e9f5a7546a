package workbook.kit.spi;

import java.io.IOException;
import java.util.List;

/** The child process of a two-process demo, started as {@code demo-peer NN ARGUMENT...}. */
public interface DemoSubprocess {
    /** Returns the module id, such as {@code 04}. */
    String getModuleId();

    /** Blocks until the subprocess's work completes or the thread is interrupted. */
    void run(List<String> arguments, CommandContext context) throws IOException, InterruptedException;
}
