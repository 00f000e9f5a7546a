package workbook.cli.launch;

import java.io.File;
import java.io.IOException;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.TimeUnit;
import java.util.jar.JarEntry;
import java.util.jar.JarOutputStream;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import workbook.cli.build.ClassPathBuilder;
import workbook.cli.build.CompilationException;
import workbook.cli.build.LibraryClassPath;
import workbook.cli.source.SourceFile;

/**
 * A user's program, compiled against Apache Spark. It runs in a child JVM, because Spark needs its own JVM options and
 * library versions.
 *
 * @param sparkClassPath the class path of {@code integrations/spark}
 */
public record SparkProgram(Program program, List<Path> sparkClassPath) {
    private static final Pattern RDD_IMPORT = Pattern.compile("\\bimport\\s+workbook\\.rdd\\.(\\w+|\\*)\\s*;");
    private static final String API_PACKAGE = "org.apache.spark.api.java";
    private static final String FUNCTION_PACKAGE = API_PACKAGE + ".function";
    private static final Set<String> API_TYPES = Set.of("JavaSparkContext", "JavaRDD", "JavaPairRDD", "Optional");
    private static final List<String> OTHER_TYPES = List.of(
            "org.apache.spark.SparkConf",
            "org.apache.spark.Partitioner",
            "org.apache.spark.HashPartitioner",
            "org.apache.spark.broadcast.Broadcast",
            "scala.Tuple2");

    /** The packages of {@code java.base} that spark-submit opens, in its {@code JavaModuleOptions}. */
    private static final String OPENED_PACKAGES = """
            java.lang java.lang.invoke java.lang.reflect java.io java.net java.nio java.util java.util.concurrent \
            java.util.concurrent.atomic jdk.internal.ref sun.nio.ch sun.nio.cs sun.security.action sun.util.calendar""";

    private static final long SHUTDOWN_TIMEOUT_SECONDS = 3;

    /** Compiles {@code source} with Spark's imports in place of the workbook's. Line numbers are preserved. */
    public static SparkProgram compile(SourceFile source, ClassPathBuilder builder, List<Path> sparkClassPath)
            throws CompilationException {
        SourceFile rewritten = new SourceFile(source.path(), rewriteImports(source.text()));
        Path classDirectory = builder.compileProgram(rewritten, sparkClassPath);
        ClassLoader loader = new ModuleClassLoader(Stream.concat(Stream.of(classDirectory), sparkClassPath.stream()));
        return new SparkProgram(new Program(rewritten, classDirectory, loader), sparkClassPath);
    }

    static String rewriteImports(String text) {
        return RDD_IMPORT
                .matcher(text)
                .replaceAll(match -> Matcher.quoteReplacement(streamSparkImports(match.group(1))
                                .map(name -> "import " + name + ";")
                                .collect(Collectors.joining(" "))
                        + match.group().replaceAll("[^\n]", "")));
    }

    private static Stream<String> streamSparkImports(String simpleName) {
        if (simpleName.equals("*")) {
            return Stream.concat(Stream.of(API_PACKAGE + ".*", FUNCTION_PACKAGE + ".*"), OTHER_TYPES.stream());
        }
        return Stream.of(OTHER_TYPES.stream()
                .filter(name -> name.endsWith("." + simpleName))
                .findFirst()
                .orElse((API_TYPES.contains(simpleName) ? API_PACKAGE : FUNCTION_PACKAGE) + "." + simpleName));
    }

    /** Runs the program with this process's standard streams, and returns its exit code. */
    public int run(String master, List<String> arguments, Path tempDirectory) throws IOException, InterruptedException {
        List<String> command = createCommand(master, arguments);
        command.add(1, "-Djava.io.tmpdir=" + tempDirectory);
        ProcessBuilder builder = new ProcessBuilder(command).inheritIO();
        if (isLocal(master)) {
            builder.environment().put("SPARK_LOCAL_IP", "127.0.0.1");
        } else {
            builder.command().add(1, "-Dspark.jars=" + writeJar(tempDirectory.resolve("application.jar")));
        }
        Process process = builder.start();
        try {
            return process.waitFor();
        } finally {
            process.destroy();
            if (!process.waitFor(SHUTDOWN_TIMEOUT_SECONDS, TimeUnit.SECONDS)) {
                process.destroyForcibly();
            }
        }
    }

    /** Returns the {@code java} command. The caller sets {@code SPARK_LOCAL_IP} or {@code spark.jars}. */
    public List<String> createCommand(String master, List<String> arguments) {
        List<String> command = new ArrayList<>(List.of(LibraryClassPath.JAVA_EXECUTABLE));
        Stream.of(OPENED_PACKAGES.split(" "))
                .filter(Object.class.getModule().getPackages()::contains)
                .forEach(name -> command.add("--add-opens=java.base/" + name + "=ALL-UNNAMED"));
        command.addAll(List.of(
                "--enable-native-access=ALL-UNNAMED",
                "--sun-misc-unsafe-memory-access=allow",
                "-Dlog4j2.configurationFile=classpath:workbook/integrations/spark/log4j2.properties",
                "-Dspark.ui.enabled=false",
                "-Dspark.app.name=" + program.getFileName(),
                "-Dspark.master=" + master));
        // A wildcard replaces the jars, because Windows limits the length of a command.
        String classPath = Stream.concat(Stream.of(program.classDirectory()), sparkClassPath.stream())
                .map(entry -> Files.isDirectory(entry) ? entry.toString() : entry.getParent() + File.separator + "*")
                .distinct()
                .collect(Collectors.joining(File.pathSeparator));
        command.addAll(List.of("-cp", classPath, program.findMainClass().getName()));
        command.addAll(arguments);
        return command;
    }

    private static boolean isLocal(String master) {
        return master.matches("local(\\[.*])?");
    }

    private URI writeJar(Path jar) throws IOException {
        try (JarOutputStream out = new JarOutputStream(Files.newOutputStream(jar))) {
            for (Map.Entry<String, byte[]> classFile : program.readClassFiles().entrySet()) {
                out.putNextEntry(new JarEntry(classFile.getKey().replace('.', '/') + ".class"));
                out.write(classFile.getValue());
            }
        }
        return jar.toUri();
    }
}
