package workbook.cluster;

import static com.tngtech.archunit.core.domain.JavaClass.Predicates.resideInAPackage;
import static com.tngtech.archunit.core.domain.JavaClass.Predicates.resideOutsideOfPackage;
import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.noClasses;
import static com.tngtech.archunit.library.Architectures.layeredArchitecture;
import static com.tngtech.archunit.library.dependencies.SlicesRuleDefinition.slices;
import static org.assertj.core.api.Assertions.assertThat;

import com.tngtech.archunit.core.domain.JavaClasses;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import com.tngtech.archunit.library.cycle_detection.CycleDetector;
import com.tngtech.archunit.library.cycle_detection.Edge;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import workbook.testkit.WorkbookRoot;

/**
 * Checks the dependencies between the parts of the workbook. ArchUnit checks the classes on this module's class path,
 * which has all five modules. Rules that cover the CLI, the integrations or the exercise tests read the source files,
 * because no class path has all of those. Every rule fails if it matches no class.
 */
class ModuleArchitectureTest {
    private static final JavaClasses PRODUCTION_CLASSES = new ClassFileImporter()
            .withImportOption(location -> !location.contains("test-classes"))
            .importPackages("workbook");

    private static final Pattern QUALIFIED_TYPE_NAME = Pattern.compile("\\bworkbook(\\.[a-z]\\w*)+\\.([A-Z]\\w*|\\*)");
    private static final Pattern COMMENT_OR_LITERAL =
            Pattern.compile("(?s)\"\"\".*?\"\"\"|\"(\\\\.|[^\"\\\\]++)*+\"|'(\\\\.|[^'\\\\])'|/\\*.*?\\*/|//[^\\n]*");
    private static final String MODULE_TYPES = "workbook\\.(calls|dispatch|machines|actors|cluster|rdd)\\..*";
    private static final String STARTER_PATHS = "\\d\\d-[^/]+/src/main/.*";
    private static final String EXERCISE_PATHS = "(solutions/)?\\d\\d-[^/]+/src/main/.*";
    private static final List<SourceFile> SOURCE_FILES = new ArrayList<>();

    /** {@code path} is relative to the workbook's root, with {@code /} as the separator. */
    private record SourceFile(String path, String simpleName, List<String> referencedTypes) {}

    @BeforeAll
    static void readSourceFiles() throws IOException {
        Path root = WorkbookRoot.findDirectory();
        try (Stream<Path> children = Files.list(root)) {
            for (Path child : children.toList()) {
                if (child.getFileName().toString().matches("\\d\\d-.+|solutions|tooling|integrations")) {
                    readSourceTree(root, child);
                }
            }
        }
    }

    @Test
    void allowsOnlyDeclaredModuleDependencies() {
        layeredArchitecture()
                .consideringOnlyDependenciesInLayers()
                .layer("kit")
                .definedBy("workbook.kit..")
                .layer("dashboard")
                .definedBy("workbook.dashboard..")
                .layer("01")
                .definedBy("workbook.calls..")
                .layer("02")
                .definedBy("workbook.dispatch..")
                .layer("03")
                .definedBy("workbook.machines..")
                .layer("04")
                .definedBy("workbook.actors..")
                .layer("05")
                .definedBy("workbook.cluster..", "workbook.rdd..")
                .whereLayer("kit")
                .mayNotAccessAnyLayer()
                .whereLayer("dashboard")
                .mayOnlyAccessLayers("kit")
                .whereLayer("01")
                .mayOnlyAccessLayers("kit")
                .whereLayer("02")
                .mayOnlyAccessLayers("kit", "01")
                .whereLayer("03")
                .mayOnlyAccessLayers("kit", "01", "02")
                .whereLayer("04")
                .mayOnlyAccessLayers("kit", "01")
                .whereLayer("05")
                .mayNotBeAccessedByAnyLayer()
                .check(PRODUCTION_CLASSES);
    }

    @Test
    void forbidsPackageCycles() {
        slices().matching("(**)").should().beFreeOfCycles().check(PRODUCTION_CLASSES);
    }

    @Test
    void forbidsPackageCyclesInIntegrations() {
        Set<String> packages = new HashSet<>();
        Set<Edge<String>> edges = new HashSet<>();
        for (SourceFile file : findSourceFiles("integrations/[^/]+/src/main/java/.*")) {
            String origin =
                    file.path().replaceAll(".*/src/main/java/|/[^/]+$", "").replace('/', '.');
            packages.add(origin);
            for (String type : file.referencedTypes()) {
                String target = type.substring(0, type.lastIndexOf('.'));
                packages.add(target);
                if (!target.equals(origin)) {
                    edges.add(Edge.create(origin, target));
                }
            }
        }

        assertThat(edges).isNotEmpty();
        assertThat(CycleDetector.detectCycles(packages, edges)).isEmpty();
    }

    @Test
    void restrictsTheClusterToTheActorApi() {
        noClasses()
                .that()
                .resideInAPackage("workbook.cluster..")
                .should()
                .dependOnClassesThat(
                        resideInAPackage("workbook.actors..").and(resideOutsideOfPackage("workbook.actors.api")))
                .check(PRODUCTION_CLASSES);
    }

    @Test
    void forbidsDemoDependenciesInProvidedAndExerciseCode() {
        assertThat(PRODUCTION_CLASSES.that(resideInAPackage("..demo.."))).isNotEmpty();
        noClasses()
                .that()
                .resideOutsideOfPackage("..demo..")
                .should()
                .dependOnClassesThat()
                .resideInAPackage("..demo..")
                .check(PRODUCTION_CLASSES);
    }

    @Test
    void forbidsDemoDependenciesInExerciseTests() {
        assertThat(findDependencies("\\d\\d-[^/]+/src/test/.*", ".*\\.demo\\..*"))
                .isEmpty();
    }

    @Test
    void forbidsModuleDependenciesInTooling() {
        assertThat(findDependencies("tooling/.*", MODULE_TYPES)).isEmpty();
    }

    @Test
    void forbidsIntegrationDependenciesInModules() {
        assertThat(findDependencies("(solutions/)?\\d\\d-.*", "workbook\\.integrations\\..*"))
                .isEmpty();
    }

    @Test
    void restrictsExerciseClassesToTheListedInternalTypes() {
        assertThat(findDependencies(EXERCISE_PATHS, ".*\\.internal\\..*"))
                .containsOnly(
                        "ActorCell -> workbook.actors.internal.AbstractActorCell",
                        "ActorCell -> workbook.actors.internal.LocalActorRef");
    }

    @Test
    void givesEachTopLevelTypeAUniqueSimpleName() {
        // A starter is generated from the reference class of the same name.
        assertThat(SOURCE_FILES)
                .filteredOn(file -> !file.path().matches(STARTER_PATHS))
                .extracting(SourceFile::simpleName)
                .isNotEmpty()
                .doesNotHaveDuplicates();
    }

    /** Returns each reference from a file that matches {@code pathRegex} to a type that matches {@code typeRegex}. */
    private static List<String> findDependencies(String pathRegex, String typeRegex) {
        assertThat(SOURCE_FILES.stream()
                        .flatMap(file -> file.referencedTypes().stream())
                        .anyMatch(type -> type.matches(typeRegex)))
                .as("the project references a type that matches %s", typeRegex)
                .isTrue();
        return findSourceFiles(pathRegex).stream()
                .flatMap(file -> file.referencedTypes().stream()
                        .filter(type -> type.matches(typeRegex))
                        .map(type -> file.simpleName() + " -> " + type))
                .toList();
    }

    private static List<SourceFile> findSourceFiles(String pathRegex) {
        List<SourceFile> files = SOURCE_FILES.stream()
                .filter(file -> file.path().matches(pathRegex))
                .toList();
        assertThat(files).as("source files that match %s", pathRegex).isNotEmpty();
        return files;
    }

    /** Skips build output, which other modules may be writing, and the sample projects in test resources. */
    private static void readSourceTree(Path root, Path file) throws IOException {
        String name = file.getFileName().toString();
        if (Files.isDirectory(file) && !name.matches("target|resources")) {
            try (Stream<Path> children = Files.list(file)) {
                for (Path child : children.toList()) {
                    readSourceTree(root, child);
                }
            }
        } else if (name.endsWith(".java") && !name.equals("package-info.java")) {
            String code = COMMENT_OR_LITERAL.matcher(Files.readString(file)).replaceAll("");
            List<String> types = QUALIFIED_TYPE_NAME
                    .matcher(code)
                    .results()
                    .map(MatchResult::group)
                    .toList();
            String path = root.relativize(file).toString().replace('\\', '/');
            SOURCE_FILES.add(new SourceFile(path, name.replace(".java", ""), types));
        }
    }
}
