package workbook.cli.build;

import com.sun.source.tree.ClassTree;
import com.sun.source.tree.CompilationUnitTree;
import com.sun.source.tree.ImportTree;
import com.sun.source.tree.Tree;
import com.sun.source.util.JavacTask;
import com.sun.source.util.TreePath;
import com.sun.source.util.TreePathScanner;
import com.sun.source.util.Trees;
import java.lang.module.ModuleFinder;
import java.util.EnumSet;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import javax.lang.model.element.Element;
import javax.lang.model.element.ElementKind;
import javax.lang.model.element.ExecutableElement;
import javax.lang.model.element.Modifier;
import javax.lang.model.element.TypeElement;
import javax.lang.model.util.Elements;
import javax.tools.Diagnostic;
import org.jspecify.annotations.Nullable;

/**
 * Reports a compile error if a student's file uses one of the {@link ForbiddenApis}, or declares a class in a package
 * of the JDK, the tool or a library. It inspects resolved symbols, so imports and qualified names make no difference.
 */
final class ForbiddenApiChecker extends TreePathScanner<@Nullable Void, @Nullable Void> {
    private static final Set<Tree.Kind> USAGE_KINDS =
            EnumSet.of(Tree.Kind.IDENTIFIER, Tree.Kind.MEMBER_SELECT, Tree.Kind.MEMBER_REFERENCE, Tree.Kind.NEW_CLASS);

    private static final Pattern RESERVED_PACKAGES = Pattern.compile(
            "(workbook\\.(kit|testkit|cli|dashboard)|javax?|jdk|sun|kotlinx?|net\\.(bytebuddy|jqwik)|com\\.tngtech"
                    + "|org\\.(junit|assertj|mockito|awaitility|jetbrains|jctools|jspecify|slf4j))\\..*");

    private static final Set<String> JDK_PACKAGES = ModuleFinder.ofSystem().findAll().stream()
            .flatMap(module -> module.descriptor().packages().stream())
            .collect(Collectors.toUnmodifiableSet());

    private final Trees trees;
    private final Elements elements;
    private final CompilationUnitTree file;

    private ForbiddenApiChecker(JavacTask task, CompilationUnitTree file) {
        this.trees = Trees.instance(task);
        this.elements = task.getElements();
        this.file = file;
    }

    /** Reports errors through {@code task}, which must have analyzed {@code file}. */
    static void checkFile(JavacTask task, CompilationUnitTree file) {
        new ForbiddenApiChecker(task, file).scan(new TreePath(file), null);
    }

    @Override
    public @Nullable Void visitImport(ImportTree tree, @Nullable Void unused) {
        return null;
    }

    @Override
    public @Nullable Void scan(@Nullable Tree tree, @Nullable Void unused) {
        if (tree != null && (tree instanceof ClassTree || USAGE_KINDS.contains(tree.getKind()))) {
            Element element = trees.getElement(new TreePath(getCurrentPath(), tree));
            if (element != null) {
                (tree instanceof ClassTree ? checkDeclaration(element) : checkUsage(element))
                        .ifPresent(message -> trees.printMessage(Diagnostic.Kind.ERROR, message, tree, file));
            }
        }
        return super.scan(tree, null);
    }

    private Optional<String> checkDeclaration(Element element) {
        if (!(element instanceof TypeElement type) || type.getNestingKind().isNested()) {
            return Optional.empty();
        }
        if (isExternalType(type)
                || RESERVED_PACKAGES.matcher(type.getQualifiedName()).matches()) {
            return Optional.of(type + " is in a package of the tool, a library or the JDK; move it to yours");
        }
        // It would shadow the java.lang class in every file of its package, including the tests.
        return Optional.ofNullable(elements.getTypeElement("java.lang." + type.getSimpleName()))
                .filter(other -> other.getModifiers().contains(Modifier.PUBLIC))
                .map(other -> "this class hides " + other + "; rename it");
    }

    private Optional<String> checkUsage(Element element) {
        Element owner = element instanceof TypeElement ? element : element.getEnclosingElement();
        if (!(owner instanceof TypeElement type)) {
            return Optional.empty();
        }
        String member = type.equals(element) ? "" : element.getSimpleName().toString();
        // Some classes open a file only through the constructor that takes its name.
        String detail = element.getKind() == ElementKind.CONSTRUCTOR && element instanceof ExecutableElement constructor
                ? constructor.asType().toString()
                : "";
        String displayName = member.isEmpty() || !detail.isEmpty() ? type.toString() : type + "." + member;
        Optional<String> denialReason = isExternalType(type)
                ? ForbiddenApis.findDenialReason(type.toString(), member + detail)
                : ForbiddenApis.findModuleTypeDenialReason(type.toString());
        return denialReason.map(reason -> displayName + " is forbidden in an exercise: " + reason);
    }

    private boolean isExternalType(TypeElement type) {
        String name = elements.getBinaryName(type).toString();
        return JDK_PACKAGES.contains(name.substring(0, Math.max(0, name.lastIndexOf('.'))))
                || LibraryClassPath.containsClass(name);
    }
}
