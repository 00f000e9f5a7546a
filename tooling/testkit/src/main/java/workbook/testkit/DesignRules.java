package workbook.testkit;

import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.noClasses;

import com.tngtech.archunit.base.DescribedPredicate;
import com.tngtech.archunit.core.domain.JavaAccess;
import com.tngtech.archunit.core.domain.JavaClass;
import com.tngtech.archunit.core.domain.JavaClasses;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import com.tngtech.archunit.lang.ArchRule;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** ArchUnit rules for the classes of one exercise, with explanations. Each method checks its rule immediately. */
public final class DesignRules {
    private static final Pattern STUDENT_FILE = Pattern.compile("src/main/java/([\\w/]+)\\.java");

    private final JavaClasses classes;

    private DesignRules(JavaClasses classes) {
        this.classes = classes;
    }

    /** Returns the rules for the top-level classes {@code types} and their nested classes. */
    public static DesignRules of(Class<?>... types) {
        List<Class<?>> nestMembers = Arrays.stream(types)
                .flatMap(type -> Arrays.stream(type.getNestMembers()))
                .toList();
        return new DesignRules(new ClassFileImporter().importClasses(nestMembers));
    }

    public DesignRules forbidDependenciesOnOtherExercises() {
        Set<String> otherClasses = findStudentClasses();
        classes.forEach(ownClass -> otherClasses.remove(ownClass.getName()));
        return checkRule(
                "Exercises depend on each other only through the provided interfaces, so that each implementation "
                        + "is replaceable. Use the provided interface instead of another exercise's class.",
                noClasses()
                        .should()
                        .dependOnClassesThat(DescribedPredicate.<JavaClass>describe(
                                "belong to other exercises",
                                type -> otherClasses.contains(type.getName().split("\\$", 2)[0]))));
    }

    public DesignRules forbidSleep() {
        return forbidCalls(
                "Do not sleep: the required delay is unknown. Wait for the condition, or schedule a timer.",
                "java\\.lang\\.Thread\\.sleep|java\\.util\\.concurrent\\.TimeUnit\\.sleep");
    }

    public DesignRules forbidBlockingCalls() {
        return forbidSleep()
                .forbidCalls(
                        "This code runs on a shared thread, so a blocking call delays all other work. Start the "
                                + "operation asynchronously, and deliver its result as an event.",
                        "java\\.lang\\.(Object\\.wait|Thread\\.join)"
                                + "|java\\.util\\.concurrent\\.(\\w*Future\\w*\\.(get|join)|\\w*Blocking\\w*\\.(take|put)"
                                + "|[\\w.]+\\.(await\\w*|acquire\\w*|park\\w*|invokeAll\\w*|invokeAny)|(\\w*Executor\\w*|ForkJoinPool)\\.close)");
    }

    public DesignRules forbidSystemClock() {
        return forbidCalls(
                "Tests and the simulator cannot control the system clock, and wall-clock time is not monotonic. "
                        + "Use the injected Clock.",
                "java\\.lang\\.System\\.(currentTimeMillis|nanoTime)|java\\.time\\.\\w+\\.(now|system\\w*)"
                        + "|java\\.util\\.Date\\.<init>");
    }

    public DesignRules forbidUnseededRandom() {
        return forbidCalls(
                "A failure is reproducible only if all randomness comes from the seed. Use the injected random "
                        + "generator.",
                "java\\.lang\\.(Strict)?Math\\.random|java\\.[\\w.]+Random\\.(<init>|current)"
                        + "|java\\.util\\.UUID\\.randomUUID");
    }

    public DesignRules forbidThreadCreation() {
        return forbidCalls(
                "Do not create threads: they are injected, so that this code also runs in the simulator.",
                "java\\.lang\\.Thread\\.(<init>|start\\w*|ofPlatform|ofVirtual)|java\\.util\\.Timer\\.<init>"
                        + "|java\\.util\\.concurrent\\.(Executors\\.new\\w+|\\w*(ThreadPoolExecutor|ForkJoinPool)\\.<init>)");
    }

    public DesignRules forbidLocks() {
        String explanation = "This code is confined to one thread at a time, so its fields need no lock. If a lock "
                + "seems necessary, a field is accessed from the wrong thread.";
        List<String> monitors = classes.stream()
                .flatMap(type -> Bytecode.findSynchronizedMethods(type.reflect()).stream())
                .toList();
        if (!monitors.isEmpty()) {
            throw createViolationError(
                    explanation,
                    monitors.stream()
                            .map(method -> method + " uses synchronized")
                            .toList());
        }
        return forbidCalls(explanation, "java\\.util\\.concurrent\\.locks\\..+");
    }

    /** Forbids calls whose target {@code package.Class.method} matches the regular expression {@code methods}. */
    public DesignRules forbidCalls(String explanation, String methods) {
        Pattern forbidden = Pattern.compile(methods);
        return checkRule(
                explanation,
                noClasses()
                        .should()
                        .accessTargetWhere(DescribedPredicate.<JavaAccess<?>>describe(
                                "is forbidden",
                                call -> forbidden
                                        .matcher(call.getTargetOwner().getName() + "." + call.getName())
                                        .matches())));
    }

    private DesignRules checkRule(String explanation, ArchRule rule) {
        List<String> violations = rule.evaluate(classes).getFailureReport().getDetails();
        if (!violations.isEmpty()) {
            throw createViolationError(explanation, violations);
        }
        return this;
    }

    private static AssertionError createViolationError(String explanation, List<String> violations) {
        return new AssertionError(violations.stream()
                .map(violation -> violation.replaceAll("\\b([a-z]\\w*\\.)+(?=[A-Z])|[<>]", ""))
                .distinct()
                .collect(Collectors.joining("\n  ", explanation + "\n  ", "")));
    }

    /** Returns the classes listed in each {@code exercises.toml}, which excludes helper classes that a student adds. */
    private static Set<String> findStudentClasses() {
        Set<String> names = new HashSet<>();
        try (Stream<Path> directories = Files.list(WorkbookRoot.findDirectory())) {
            for (Path catalogFile : directories
                    .map(directory -> directory.resolve("exercises.toml"))
                    .filter(Files::exists)
                    .toList()) {
                STUDENT_FILE
                        .matcher(Files.readString(catalogFile))
                        .results()
                        .forEach(file -> names.add(file.group(1).replace('/', '.')));
            }
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        return names;
    }
}
