/** A protoc plugin that writes the API reference, as one Markdown page, from the protos' comments. */

import {
  type AnyDesc,
  type DescEnum,
  type DescField,
  type DescFile,
  type DescMessage,
  type DescService,
  ScalarType,
} from "@bufbuild/protobuf";
import { nestedTypes } from "@bufbuild/protobuf/reflect";
import {
  createEcmaScriptPlugin,
  getComments,
  getSyntaxComments,
  runNodeJs,
} from "@bufbuild/protoplugin";

const PACKAGE = "goldtower.v1";
const INTRODUCTION = `# API reference

<!-- Generated from the protos' comments by \`make generated\`. -->

Every service, message and enum of the package \`${PACKAGE}\`. [The API](api.md) explains sessions, retries and errors.
In JSON and TypeScript, a field such as \`match_id\` is \`matchId\`.`;

function unwrapComment(comment = ""): string {
  return comment
    .trim()
    .split(/\n\s*\n/)
    .map((paragraph) => paragraph.replaceAll(/\s*\n\s*/g, " "))
    .join("\n\n");
}

function formatDescription(descriptor: Exclude<AnyDesc, DescFile>): string {
  const prefix = descriptor.deprecated ? "**Deprecated.** " : "";
  return prefix + unwrapComment(getComments(descriptor).leading);
}

function formatTable(headers: string[], rows: string[][]): string {
  const formatCell = (cell: string) => cell.replaceAll("|", "\\|").replaceAll("\n", "<br>");
  const formatRow = (cells: string[]) => `| ${cells.map(formatCell).join(" | ")} |`;
  const lines = [headers, headers.map(() => "---"), ...rows].map(formatRow);
  return rows.length ? lines.join("\n") : "";
}

function getLocalName({ typeName }: DescMessage | DescEnum | DescService): string {
  return typeName.replace(`${PACKAGE}.`, "");
}

function formatLink(heading: string): string {
  return `[${heading}](#${heading.toLowerCase().replaceAll(".", "")})`;
}

function formatType(type: DescMessage | DescEnum | ScalarType): string {
  if (typeof type === "number") return ScalarType[type].toLowerCase();
  return type.file.proto.package === PACKAGE ? formatLink(getLocalName(type)) : type.typeName;
}

function formatFieldType(field: DescField): string {
  const type = formatType(field.message ?? field.enum ?? field.scalar);
  if (field.fieldKind === "map") return `map from ${formatType(field.mapKey)} to ${type}`;
  if (field.fieldKind === "list") return `repeated ${type}`;
  if (field.oneof) return `${type}, in oneof \`${field.oneof.name}\``;
  return field.proto.proto3Optional ? `optional ${type}` : type;
}

function formatMembers(type: DescMessage | DescEnum | DescService): string[] {
  switch (type.kind) {
    case "service": {
      const rows = type.methods.map((method) => [
        `\`${method.name}\``,
        (method.proto.clientStreaming ? "stream " : "") + formatType(method.input),
        (method.proto.serverStreaming ? "stream " : "") + formatType(method.output),
        formatDescription(method),
      ]);
      return [formatTable(["RPC", "request", "response", "description"], rows)];
    }
    case "message": {
      const rows = type.fields.map((field) => [
        `\`${field.name}\``,
        formatFieldType(field),
        formatDescription(field),
      ]);
      return [
        formatTable(["field", "type", "description"], rows),
        ...type.oneofs.map((oneof) => `Oneof \`${oneof.name}\`: ${formatDescription(oneof)}`),
      ];
    }
    case "enum": {
      const rows = type.values.map((value) => [
        `\`${value.name}\``,
        String(value.number),
        formatDescription(value),
      ]);
      return [formatTable(["value", "number", "description"], rows)];
    }
  }
}

function getFileName(file: DescFile): string {
  return file.proto.name.replace(/.*\//, "");
}

function formatFile(file: DescFile): string[] {
  const types = [...nestedTypes(file)].filter((type) => type.kind !== "extension");
  const messagesAndEnums = types.filter((type) => type.kind !== "service");
  return [
    `## ${getFileName(file)}`,
    ...[...file.services, ...messagesAndEnums].flatMap((type) => [
      `### ${getLocalName(type)}`,
      formatDescription(type),
      ...formatMembers(type),
    ]),
  ];
}

function formatPage(files: DescFile[]): string {
  const contents = files.map((file) => [
    formatLink(getFileName(file)),
    file.services.map((service) => formatLink(service.name)).join(", "),
    unwrapComment(getSyntaxComments(file).leading),
  ]);
  const contentsTable = formatTable(["file", "service", "subject"], contents);
  return [INTRODUCTION, contentsTable, ...files.flatMap(formatFile)].filter(Boolean).join("\n\n");
}

runNodeJs(
  createEcmaScriptPlugin({
    name: "protoc-gen-reference",
    version: "v1",
    generateTs(schema) {
      const files = schema.files.filter((file) => file.proto.package === PACKAGE);
      files.sort((a, b) => a.name.localeCompare(b.name, "en"));
      schema.generateFile("reference.md").print(formatPage(files));
    },
  }),
);
