package workbook.cli.build;

import java.util.List;
import java.util.Optional;
import java.util.regex.Pattern;

/**
 * The APIs that student code must not use. It shares a JVM with the tests, so these APIs could forge a result, read the
 * reference or affect later checks. No exercise needs them.
 */
final class ForbiddenApis {
    /** Patterns are matched against {@code package.Class#member}, where the member may be empty. */
    private record DenyRule(String reason, Pattern pattern) {
        DenyRule(String reason, String... patterns) {
            this(reason, compileAlternatives(patterns));
        }
    }

    private static final Pattern ALLOWED_APIS = compileAlternatives(
            "java\\.(lang|lang\\.(ref|annotation)|io|math|nio|nio\\.charset|text|util|util\\.zip)\\.[A-Z].*",
            "java\\.(time|util\\.(concurrent|function|random|regex|stream))\\..*",
            "java\\.[\\w.]+Exception#.*",
            "java\\.security\\.(MessageDigest|Digest\\w+Stream|SecureRandom)#.*",
            "java\\.net\\.(URI|URLEncoder|URLDecoder|IDN)#.*",
            "java\\.nio\\.channels\\.(Channels?|(Readable|Writable)?ByteChannel)#.*",
            "java\\.lang\\.reflect\\.(Array|Modifier)#.*",
            "java\\.util\\.logging\\.(Logger|Level)#.*",
            "java\\.lang\\.management\\.(ManagementFactory#(getThreadMXBean)?|(Thread|Lock|Monitor)Info#.*)",
            "java\\.lang\\.management\\.ThreadMXBean#(?!set).*",
            "java\\.lang\\.invoke\\.(VarHandle.*|MethodHandles#(lookup|\\w+VarHandle)?)",
            "java\\.lang\\.invoke\\.MethodHandles\\.Lookup#(find\\w*VarHandle)?",
            "org\\.(jspecify|jctools\\.(queues|maps|counters))\\..*",
            "workbook\\.kit\\..*");

    private static final List<DenyRule> DENY_RULES = List.of(
            new DenyRule(
                    "it uses reflection or class loading",
                    "java\\.lang\\.(ClassLoader|Module\\w*)#.+",
                    "java\\.lang\\.Class#(newInstance|getResource\\w*)",
                    "java\\.lang\\.Thread#setContextClassLoader",
                    "java\\.io\\.Object(In|Out)putStream#.*",
                    "java\\.util\\.(ServiceLoader|\\w*ResourceBundle)\\b.*"),
            new DenyRule(
                    "it accesses files, sockets or other processes",
                    "workbook\\.kit\\.\\w+\\.(ChildProcess|RealHost|TcpNetwork|DirectoryStorage|TempDirectory)\\b.*",
                    "workbook\\.kit\\.storage\\.(Directories|FileMoves)#.*",
                    "java\\.io\\.(File(?!NotFound)\\w*|RandomAccessFile)#.*",
                    "java\\.(io\\.Print(Stream|Writer)|util\\.Formatter)#<init>\\(java\\.lang\\.String.*",
                    "java\\.util\\.zip\\.ZipFile#.*",
                    "java\\.lang\\.Process(Builder|Handle)?\\b.*",
                    "java\\.lang\\.(System|Runtime)#(exec|load\\w*|getenv|inheritedChannel)"),
            new DenyRule(
                    "it changes the JVM that the tests run in",
                    "java\\.lang\\.System#(set\\w+|clearProperty|getProperties)",
                    "java\\.lang\\.Runtime#\\w+ShutdownHook",
                    "java\\.lang\\.Thread#(setDefault\\w+|getAllStackTraces|enumerate)",
                    "java\\.lang\\.ThreadGroup#(?!getName|uncaughtException).+",
                    "java\\.util\\.(Locale|TimeZone)#setDefault",
                    "workbook\\.kit\\.Todo#setListener"));

    /** Provided classes that open real files or sockets, load classes, deserialize objects or start an application. */
    private static final Pattern FORBIDDEN_MODULE_TYPES = compileAlternatives(
            "workbook\\.(cluster\\.internal|rdd\\.internal|calls\\.internal\\.job|\\w+\\.demo)\\..*",
            "workbook\\.rdd\\.spi\\.ApplicationEnvironment");

    private ForbiddenApis() {}

    /** Returns why {@code type}, which is a class of a module, is forbidden, or empty if it is allowed. */
    static Optional<String> findModuleTypeDenialReason(String type) {
        return FORBIDDEN_MODULE_TYPES.matcher(type).matches()
                ? Optional.of("it is part of the runtime that accesses files and loads classes")
                : Optional.empty();
    }

    /** Returns why {@code member} of the external class {@code type} is forbidden, or empty if it is allowed. */
    static Optional<String> findDenialReason(String type, String member) {
        String usage = type + "#" + member;
        if (!ALLOWED_APIS.matcher(usage).matches()) {
            return Optional.of("exercises use the provided code, the kit and the core of the JDK");
        }
        return DENY_RULES.stream()
                .filter(rule -> rule.pattern().matcher(usage).matches())
                .map(DenyRule::reason)
                .findFirst();
    }

    private static Pattern compileAlternatives(String... patterns) {
        return Pattern.compile(String.join("|", patterns));
    }
}
