package workbook.integrations.spark;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.File;
import java.io.IOException;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.concurrent.Callable;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import javax.tools.ToolProvider;
import org.apache.spark.SparkConf;
import org.apache.spark.api.java.JavaSparkContext;
import workbook.cluster.internal.wiring.ClusterComponentFactory;
import workbook.rdd.internal.DiskApplicationFiles;
import workbook.rdd.spi.ApplicationEnvironment;
import workbook.testkit.WorkbookRoot;

/**
 * Calls the static methods of one test class on the workbook's engine and on Spark. For Spark, it compiles the class's
 * source again, with only its package and its imports changed. Each method's first parameter is the context.
 */
final class PortableProgramRunner implements AutoCloseable {
    private static final String SPARK_PACKAGE = "workbook.integrations.spark.compiled";
    private static final Pattern WORKBOOK_IMPORT = Pattern.compile("import workbook\\.rdd\\.(\\w+);");
    private static final Map<String, String> PACKAGES = Map.of(
            "Tuple2", "scala",
            "Broadcast", "org.apache.spark.broadcast",
            "Partitioner", "org.apache.spark",
            "HashPartitioner", "org.apache.spark",
            "Function", "org.apache.spark.api.java.function",
            "Function2", "org.apache.spark.api.java.function");

    private final Class<?> programs;
    private final Path tempDirectory;
    private final URLClassLoader sparkLoader;
    private final JavaSparkContext spark;

    PortableProgramRunner(Class<?> programs, Path tempDirectory) throws Exception {
        this.programs = programs;
        this.tempDirectory = tempDirectory;
        this.sparkLoader = compileForSpark();
        // No setting affects a result. The last three make tiny jobs faster.
        SparkConf conf = new SparkConf()
                .set("spark.log.level", "OFF")
                .set("spark.driver.host", "127.0.0.1")
                .set("spark.driver.bindAddress", "127.0.0.1")
                .set("spark.local.dir", tempDirectory.resolve("spark").toString())
                .set("spark.ui.enabled", "false")
                .set("spark.broadcast.compress", "false")
                .set("spark.shuffle.compress", "false");
        this.spark = callWithSparkLoader(() -> new JavaSparkContext("local[2]", programs.getSimpleName(), conf));
    }

    Object runOnSpark(String methodName, Object... arguments) throws Exception {
        Class<?> compiled = sparkLoader.loadClass(SPARK_PACKAGE + "." + programs.getSimpleName());
        return callWithSparkLoader(() -> invokeMethod(compiled, methodName, spark, arguments));
    }

    Object runOnWorkbook(String methodName, Object... arguments) throws Exception {
        Path blockDirectory = Files.createTempDirectory(tempDirectory, "blocks");
        try (var backend =
                ClusterComponentFactory.createLocalBackend(programs.getClassLoader(), blockDirectory, _ -> {})) {
            return new ApplicationEnvironment(backend, new DiskApplicationFiles(Path.of("")))
                    .callMain(() -> invokeMethod(programs, methodName, new workbook.rdd.JavaSparkContext(), arguments));
        }
    }

    @Override
    public void close() throws IOException {
        spark.close();
        sparkLoader.close();
    }

    private URLClassLoader compileForSpark() throws IOException {
        String source = Files.readString(WorkbookRoot.findDirectory()
                        .resolve("integrations/spark/src/test/java")
                        .resolve(programs.getName().replace('.', File.separatorChar) + ".java"))
                .replace("package " + programs.getPackageName(), "package " + SPARK_PACKAGE);
        source = WORKBOOK_IMPORT
                .matcher(source)
                .replaceAll(match ->
                        "import " + PACKAGES.getOrDefault(match.group(1), "org.apache.spark.api.java") + ".$1;");
        Path classDirectory = Files.createDirectory(tempDirectory.resolve("classes"));
        Path file = Files.writeString(classDirectory.resolve(programs.getSimpleName() + ".java"), source);
        int exitCode = ToolProvider.getSystemJavaCompiler()
                .run(
                        null,
                        null,
                        null,
                        "-proc:none",
                        "-encoding",
                        "UTF-8",
                        "-d",
                        classDirectory.toString(),
                        file.toString());
        assertThat(exitCode).as("%s compiles against Spark", programs).isZero();
        return new URLClassLoader(new URL[] {classDirectory.toUri().toURL()}, programs.getClassLoader());
    }

    /** Spark loads closures and records with the thread's context class loader. */
    private <T> T callWithSparkLoader(Callable<T> call) throws Exception {
        ClassLoader original = Thread.currentThread().getContextClassLoader();
        Thread.currentThread().setContextClassLoader(sparkLoader);
        try {
            return call.call();
        } finally {
            Thread.currentThread().setContextClassLoader(original);
        }
    }

    private static Object invokeMethod(Class<?> type, String name, Object context, Object[] arguments)
            throws Exception {
        Method method = Stream.of(type.getMethods())
                .filter(candidate -> candidate.getName().equals(name))
                .findFirst()
                .orElseThrow();
        try {
            return method.invoke(
                    null,
                    Stream.concat(Stream.of(context), Stream.of(arguments)).toArray());
        } catch (InvocationTargetException e) {
            throw e.getCause() instanceof Exception cause ? cause : e;
        }
    }
}
