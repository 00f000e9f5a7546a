package workbook.cli.build;

import java.util.ArrayList;
import java.util.EnumSet;
import java.util.List;
import java.util.Set;
import javax.lang.model.element.Element;
import javax.lang.model.element.ExecutableElement;
import javax.lang.model.element.Modifier;
import javax.lang.model.element.TypeElement;
import javax.lang.model.element.VariableElement;

/** Lists the non-private signatures of a class. A class with a superset of them is binary compatible. */
final class Signatures {
    private static final Set<Modifier> LINKAGE_MODIFIERS =
            EnumSet.of(Modifier.PUBLIC, Modifier.PROTECTED, Modifier.STATIC, Modifier.ABSTRACT);

    private Signatures() {}

    static List<String> listSignatures(Element element) {
        List<String> lines = new ArrayList<>();
        if (element.getModifiers().contains(Modifier.PRIVATE)) {
            return lines;
        }
        String name = element.getEnclosingElement() + " " + element.getSimpleName();
        String prefix = name + " " + element.getKind() + " " + element.asType() + " "
                + element.getModifiers().stream()
                        .filter(LINKAGE_MODIFIERS::contains)
                        .toList();
        switch (element) {
            case TypeElement type -> {
                lines.add(prefix + " extends " + type.getSuperclass());
                type.getInterfaces().forEach(interfaceType -> lines.add(name + " implements " + interfaceType));
                type.getEnclosedElements().forEach(member -> lines.addAll(listSignatures(member)));
            }
            case ExecutableElement method -> lines.add(prefix + " throws " + method.getThrownTypes());
            // The compiler inlines constants, so the value is part of the signature.
            case VariableElement field -> lines.add(prefix + " = " + field.getConstantValue());
            default -> {}
        }
        return lines;
    }
}
