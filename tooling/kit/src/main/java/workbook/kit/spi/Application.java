package workbook.kit.spi;

import java.io.PrintWriter;
import java.util.Map;

/**
 * A user's compiled program, which may use the RDD API.
 *
 * @param name the name that a master shows
 * @param classLoader loads the program's classes and the modules
 * @param classFiles the program's class files by binary class name, which executors need
 * @param progressOutput the standard error stream; standard output is the program's
 * @param interactive whether {@code progressOutput} is a terminal, on which a line can be redrawn
 */
public record Application(
        String name,
        ClassLoader classLoader,
        Map<String, byte[]> classFiles,
        MainMethod mainMethod,
        PrintWriter progressOutput,
        boolean interactive) {
    /** The program's {@code main} method, bound to its arguments. */
    @FunctionalInterface
    public interface MainMethod {
        void invoke() throws InterruptedException;
    }
}
