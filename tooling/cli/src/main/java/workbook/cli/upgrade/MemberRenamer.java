package workbook.cli.upgrade;

import com.sun.source.tree.ClassTree;
import com.sun.source.tree.CompilationUnitTree;
import com.sun.source.tree.ConstantCaseLabelTree;
import com.sun.source.tree.ExpressionTree;
import com.sun.source.tree.IdentifierTree;
import com.sun.source.tree.ImportTree;
import com.sun.source.tree.MemberReferenceTree;
import com.sun.source.tree.MemberSelectTree;
import com.sun.source.tree.MethodInvocationTree;
import com.sun.source.tree.MethodTree;
import com.sun.source.tree.SwitchExpressionTree;
import com.sun.source.tree.SwitchTree;
import com.sun.source.tree.Tree;
import com.sun.source.tree.VariableTree;
import com.sun.source.util.JavacTask;
import com.sun.source.util.TreePath;
import com.sun.source.util.TreePathScanner;
import com.sun.source.util.Trees;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import javax.lang.model.element.Element;
import javax.lang.model.element.ElementKind;
import javax.lang.model.element.ExecutableElement;
import javax.lang.model.element.Modifier;
import javax.lang.model.element.Name;
import javax.lang.model.element.TypeElement;
import javax.lang.model.type.DeclaredType;
import javax.lang.model.type.ExecutableType;
import javax.lang.model.type.IntersectionType;
import javax.lang.model.type.TypeKind;
import javax.lang.model.type.TypeMirror;
import javax.lang.model.type.TypeVariable;
import javax.lang.model.util.ElementFilter;
import javax.lang.model.util.Types;
import org.jspecify.annotations.Nullable;

/**
 * One pass over a file that the compiler has attributed against the current classes. It renames each member that does not
 * resolve and that the table lists for the receiver's type, and each declaration that should override a renamed
 * member. A name that resolves is the student's own, or is already new. Not thread-safe.
 */
final class MemberRenamer extends TreePathScanner<@Nullable Void, @Nullable Void> {
    private final RenameTable table;
    private final Trees trees;
    private final Types types;
    private final CompilationUnitTree unit;
    private final String code;
    private final TextEdits edits = new TextEdits();

    /** Renames of the student's private methods that collide with a new name. They apply only to a file with edits. */
    private final TextEdits collisionEdits = new TextEdits();

    private MemberRenamer(RenameTable table, JavacTask task, CompilationUnitTree unit, String text) {
        this.table = table;
        this.trees = Trees.instance(task);
        this.types = task.getTypes();
        this.unit = unit;
        this.code = SourceText.extractCode(text);
    }

    /** Returns {@code text}, the source of {@code unit}, after one pass. A chain of calls takes a pass for each call. */
    static String renameMembers(RenameTable table, JavacTask task, CompilationUnitTree unit, String text) {
        MemberRenamer renamer = new MemberRenamer(table, task, unit, text);
        renamer.scan(unit, null);
        if (!renamer.edits.isEmpty()) {
            renamer.edits.addAll(renamer.collisionEdits);
        }
        return renamer.edits.applyTo(text);
    }

    @Override
    public @Nullable Void scan(@Nullable Tree tree, @Nullable Void unused) {
        // A tree that the compiler generated has no end position.
        if (tree != null && getCurrentPath() != null && getEnd(tree) >= 0) {
            TreePath path = new TreePath(getCurrentPath(), tree);
            switch (tree) {
                case IdentifierTree use -> renameUse(path, use.getName(), findImplicitReceivers(path));
                case MemberSelectTree use -> renameUse(path, use.getIdentifier(), findType(path, use.getExpression()));
                case MemberReferenceTree use ->
                    renameUse(path, use.getName(), findType(path, use.getQualifierExpression()));
                case MethodTree method
                when method.getReturnType() != null -> renameDeclaration(path, method.getReturnType());
                default -> {}
            }
        }
        return super.scan(tree, null);
    }

    @Override
    public @Nullable Void visitVariable(VariableTree variable, @Nullable Void unused) {
        if (variable.getType() != null && getCurrentPath().getParentPath().getLeaf() instanceof ClassTree) {
            renameDeclaration(getCurrentPath(), variable.getType());
        }
        return super.visitVariable(variable, null);
    }

    private void renameUse(TreePath path, Name name, Stream<TypeElement> receivers) {
        int end = getEnd(path.getLeaf());
        int start = end - name.length();
        if (!code.startsWith(name.toString(), start)) {
            return;
        }
        Element element = trees.getElement(path);
        // The compiler gives an unresolved method reference in an argument list a placeholder that has no name.
        if (element != null
                && element.asType().getKind() != TypeKind.ERROR
                && !element.getSimpleName().isEmpty()) {
            renameCollidingMethod(element, start);
            return;
        }
        int argumentCount = path.getParentPath().getLeaf() instanceof MethodInvocationTree call
                        && call.getMethodSelect() == path.getLeaf()
                ? call.getArguments().size()
                : RenameTable.NOT_A_METHOD;
        // A method reference and a variable-arity call match no parameter count, so they take any overload's name.
        receivers
                .flatMap(receiver -> findNewNames(receiver, name))
                .flatMap(names -> Stream.concat(Stream.ofNullable(names.get(argumentCount)), names.values().stream()))
                .findFirst()
                .ifPresent(newName -> edits.replaceRange(start, end, newName));
    }

    /** Renames the method, field or record component at {@code path}, whose name follows {@code declaredType}. */
    private void renameDeclaration(TreePath path, Tree declaredType) {
        Element member = trees.getElement(path);
        if (member == null || !(member.getEnclosingElement() instanceof TypeElement owner)) {
            return;
        }
        Matcher name = Pattern.compile("\\b" + Pattern.quote(member.getSimpleName() + "") + "\\b")
                .matcher(code);
        if (getEnd(declaredType) < 0 || !name.find(getEnd(declaredType))) {
            return;
        }
        boolean isComponent = owner.getKind() == ElementKind.RECORD
                && member.getKind().isField()
                && !member.getModifiers().contains(Modifier.STATIC);
        if (isPrivate(member) && !isComponent) {
            renameCollidingMethod(member, name.start());
            return;
        }
        findNewNames(owner, member.getSimpleName())
                .flatMap(names -> Stream.ofNullable(names.get(isComponent ? 0 : getParameterCount(member))))
                .findFirst()
                .filter(newName -> findSiblings(member, newName).allMatch(MemberRenamer::isPrivate))
                .ifPresent(newName -> edits.replaceRange(name.start(), name.end(), newName));
    }

    /** Adds a suffix to a private method of the student's whose name an inherited or required method now has. */
    private void renameCollidingMethod(Element member, int nameStart) {
        if (member instanceof ExecutableElement method
                && isPrivate(method)
                && method.getEnclosingElement() instanceof TypeElement owner
                && streamSupertypes(owner)
                        .flatMap(type -> ElementFilter.methodsIn(type.getEnclosedElements()).stream())
                        .filter(other ->
                                !isPrivate(other) && other.getSimpleName().equals(method.getSimpleName()))
                        .anyMatch(other -> types.isSubsignature((ExecutableType) method.asType(), (ExecutableType)
                                types.asMemberOf((DeclaredType) owner.asType(), other)))) {
            int nameEnd = nameStart + method.getSimpleName().length();
            collisionEdits.replaceRange(nameEnd, nameEnd, "Impl");
        }
    }

    /** Returns the members called {@code name} that are declared beside {@code member}, with its parameter count. */
    private static Stream<? extends Element> findSiblings(Element member, String name) {
        return Stream.ofNullable(member.getEnclosingElement())
                .flatMap(owner -> owner.getEnclosedElements().stream())
                .filter(other -> other.getSimpleName().contentEquals(name))
                .filter(other -> getParameterCount(other) == getParameterCount(member));
    }

    private Stream<Map<Integer, String>> findNewNames(TypeElement receiver, Name oldName) {
        return streamSupertypes(receiver)
                .map(type -> table.getNewMemberNames(type.getQualifiedName().toString(), oldName.toString()));
    }

    /** Returns the types whose members a simple name at {@code path} can denote, innermost first. */
    private Stream<TypeElement> findImplicitReceivers(TreePath path) {
        List<Stream<TypeElement>> receivers = new ArrayList<>();
        boolean isCaseLabel = path.getParentPath().getLeaf() instanceof ConstantCaseLabelTree;
        for (TreePath outer = path; outer != null; outer = outer.getParentPath()) {
            switch (outer.getLeaf()) {
                case SwitchTree choice when isCaseLabel -> receivers.add(findType(outer, choice.getExpression()));
                case SwitchExpressionTree choice
                when isCaseLabel -> receivers.add(findType(outer, choice.getExpression()));
                case ClassTree _ -> receivers.add(Stream.ofNullable((TypeElement) trees.getElement(outer)));
                default -> {}
            }
        }
        for (ImportTree line : unit.getImports()) {
            if (line.getQualifiedIdentifier() instanceof MemberSelectTree name) {
                receivers.add(findType(new TreePath(unit), name.getExpression()));
            }
        }
        return receivers.stream().flatMap(Function.identity());
    }

    private Stream<TypeElement> findType(TreePath parent, ExpressionTree expression) {
        return Stream.ofNullable(trees.getTypeMirror(new TreePath(parent, expression)))
                .flatMap(this::findDeclaration);
    }

    private Stream<TypeElement> findDeclaration(TypeMirror type) {
        return switch (type.getKind()) {
            case DECLARED -> Stream.of((TypeElement) ((DeclaredType) type).asElement());
            case TYPEVAR -> findDeclaration(((TypeVariable) type).getUpperBound());
            case INTERSECTION -> ((IntersectionType) type).getBounds().stream().flatMap(this::findDeclaration);
            default -> Stream.empty();
        };
    }

    /** Returns {@code type} itself and then all its supertypes. */
    private Stream<TypeElement> streamSupertypes(TypeElement type) {
        return Stream.concat(
                Stream.of(type),
                Stream.concat(Stream.of(type.getSuperclass()), type.getInterfaces().stream())
                        .flatMap(this::findDeclaration)
                        .flatMap(this::streamSupertypes));
    }

    private int getEnd(Tree tree) {
        return (int) trees.getSourcePositions().getEndPosition(unit, tree);
    }

    private static int getParameterCount(Element member) {
        return member instanceof ExecutableElement method
                ? method.getParameters().size()
                : RenameTable.NOT_A_METHOD;
    }

    private static boolean isPrivate(Element member) {
        return member.getModifiers().contains(Modifier.PRIVATE);
    }
}
