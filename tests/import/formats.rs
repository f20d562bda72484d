use askback::import::{ImportFormat, import_flow, import_part};
use serde_json::json;

use crate::{fields, file, notes, places};

#[test]
fn a_json_schema() {
    let imported = import_flow(&file("signup.schema.json")).unwrap();
    assert_eq!(imported.format, ImportFormat::JsonSchema);
    assert_eq!(imported.flow["id"], "Workshop-sign-up");
    assert_eq!(
        *fields(&imported),
        json!([
            { "name": "email", "label": "e-mail address", "format": "email" },
            { "name": "seats", "label": "seats", "type": "integer", "min": 1, "max": 6, "default": 1 },
            { "name": "level", "label": "level", "description": "How much they already know", "enum": ["beginner", "advanced"] },
            { "name": "voucherCode", "label": "voucher code", "pattern": "^[A-Z]{4}-\\d{2}$", "required": false },
        ])
    );
    assert_eq!(places(&imported), ["attachments"]);
}

#[test]
fn a_strict_openai_tool_marks_optional_parameters_with_null() {
    let imported = import_flow(&file("openai-tool.json")).unwrap();
    assert_eq!(
        *fields(&imported),
        json!([
            { "name": "frame_size", "label": "frame size", "enum": ["S", "M", "L"] },
            { "name": "pickup_day", "label": "pickup day", "type": "date" },
            { "name": "helmet", "label": "helmet", "type": "boolean", "required": false },
        ])
    );
    assert_eq!(notes(&imported), "");
}

#[test]
fn a_tool_in_any_wrapper() {
    let schema = json!({ "type": "OBJECT", "properties": { "n": { "type": "INTEGER" } }, "required": ["n"] });
    for tool in [
        json!({ "type": "function", "name": "t", "parameters": schema }),
        json!([{ "name": "t", "input_schema": schema }]),
        json!({ "model": "m", "tools": [{ "functionDeclarations": [{ "name": "t", "parameters": schema }] }] }),
        json!({ "type": "json_schema", "json_schema": { "name": "t", "schema": schema } }),
    ] {
        let imported = import_flow(&tool.to_string()).unwrap();
        assert_eq!(*fields(&imported), json!([{ "name": "n", "label": "n", "type": "integer" }]), "{tool}");
    }
}

#[test]
fn of_several_tools_the_first_is_taken_unless_one_is_named() {
    let first = import_flow(&file("mcp-tools.json")).unwrap();
    assert_eq!(first.parts, ["track_parcel", "quote_postage"]);
    assert_eq!(
        notes(&first),
        "track_parcel: Only this part was imported. The file also has: quote_postage.\n"
    );

    let second = import_part(&file("mcp-tools.json"), Some("quote_postage")).unwrap();
    assert_eq!(fields(&second)[0]["min"], 0.1);
    assert_eq!(notes(&second), "weight_kg: \"multipleOf\" is not checked.\n");

    let error = import_part(&file("mcp-tools.json"), Some("other")).unwrap_err();
    assert!(error.message.contains("track_parcel, quote_postage"), "{error}");
}

#[test]
fn a_first_part_with_nothing_to_ask_is_passed_over() {
    let tool = |name, schema| json!({ "name": name, "parameters": { "properties": { "a": schema } } });
    let tools = json!([tool("upload", json!({ "format": "binary" })), tool("rename", json!({}))]).to_string();
    assert_eq!(import_flow(&tools).unwrap().part, "rename");
    assert!(import_part(&tools, Some("upload")).unwrap_err().message.contains("it is a file"));
}

#[test]
fn an_openapi_operation_in_yaml() {
    let imported = import_part(&file("library.openapi.yaml"), Some("createLoan")).unwrap();
    assert_eq!(imported.parts, ["createLoan", "GET /branches/{branch}/loans"]);
    assert_eq!(
        *fields(&imported),
        json!([
            { "name": "branch", "label": "branch", "description": "Where the book is collected", "enum": ["NO", "east", "west"] },
            { "name": "isbn", "label": "ISBN", "minLength": 13, "maxLength": 13 },
            { "name": "weeks", "label": "weeks", "type": "integer", "min": 1, "max": 8 },
        ])
    );
    assert_eq!(places(&imported), ["X-Request-Id", "id"]);
}

#[test]
fn a_swagger_operation_alone_with_anchors_and_merges() {
    let yaml = "
parameters:
  - &size { name: width, in: formData, type: integer, maximum: 90, required: true }
  - { <<: *size, name: height }
  - { name: photo, in: formData, type: file }
  - { name: body, in: body, schema: { properties: { gift: { type: boolean } }, required: [gift] } }
";
    let imported = import_flow(yaml).unwrap();
    assert_eq!(
        fields(&imported)[1],
        json!({ "name": "height", "label": "height", "type": "integer", "max": 90 })
    );
    assert_eq!(fields(&imported)[2]["name"], "gift");
    assert_eq!(places(&imported), ["photo"]);
}

#[test]
fn the_questioners_of_an_export_in_the_order_they_run() {
    let imported = import_flow(&file("repairs.jsonl")).unwrap();
    assert_eq!(
        imported.flow,
        json!({ "id": "imported", "name": "家电报修", "locale": "zh", "inputs": { "services": {} }, "steps": [
            { "id": "node_repair", "type": "questioner", "name": "报修",
              "inputs": { "query": { "ref": "sys.query" }, "offer": { "ref": "inputs.services" } },
              "question": "哪台家电需要修？",
              "fields": [
                { "name": "appliance", "label": "家电", "enum": ["冰箱", "空调", "洗衣机"], "default": "空调" },
                { "name": "floor", "label": "楼层", "type": "integer", "min": 1, "max": 33 },
                { "name": "visit", "label": "上门时间", "type": "datetime" },
                { "name": "remark", "label": "备注", "maxLength": 50, "required": false } ],
              "mode": "speed", "model": { "temperature": 0.3, "topP": 0.8 }, "maxRounds": 5,
              "followUp": { "mode": "custom", "template": "还差：{unextracted_cn_field_names}" },
              "constraints": "地下室记为1楼",
              "examples": [{ "query": "六楼的冰箱不制冷", "values": { "appliance": "冰箱", "floor": 6 } }],
              "allowExit": true, "confirm": true, "showEnums": true },
            { "id": "node_contact", "type": "questioner", "name": "联系方式",
              "inputs": { "part": { "ref": "node_repair.appliance" } },
              "question": "修{{part}}的师傅怎么联系您？",
              "fields": [{ "name": "mobile", "label": "手机号", "pattern": "1[3-9][0-9]{9}" }],
              "followUp": { "mode": "smart" } },
        ] })
    );
    assert_eq!(places(&imported), ["查询服务", "报修.offer", "报修.floor", "报修.visit", "报修"]);
}

#[test]
fn a_workflow_of_the_studio() {
    let imported = import_flow(&file("studio.json")).unwrap();
    assert_eq!(imported.format, ImportFormat::Jiuwen);
    assert_eq!(
        imported.flow,
        json!({ "id": "bike_repair", "name": "bike_repair", "description": "Books a repair.", "steps": [
            { "id": "questioner_a", "type": "questioner", "name": "Bike", "maxRounds": 4,
              "inputs": { "query": { "ref": "sys.query" } },
              "fields": [{ "name": "bike_model", "label": "Model" }] },
            { "id": "questioner_b", "type": "questioner", "name": "Gears",
              "inputs": { "bike": { "ref": "questioner_a.bike_model" }, "shop": { "value": "Harbour Road" } },
              "fields": [{ "name": "gear_count", "label": "gear count", "type": "integer", "required": false,
                           "description": "How many gears it has, front times rear", "default": 7 }] },
        ] })
    );
    assert_eq!(notes(&imported), "Finish: Left out: its type is End, not Questioner.\n");
}

#[test]
fn a_limit_of_no_tokens_is_no_limit() {
    let node = json!({ "id": "q", "type": "Questioner", "configs": { "temperature": 0, "max_tokens": 0 } });
    let imported = import_flow(&node.to_string()).unwrap();
    assert_eq!(imported.flow["steps"][0]["model"], json!({ "temperature": 0 }));
    assert_eq!(notes(&imported), "");
}

#[test]
fn a_setting_that_the_loader_refuses_costs_only_itself() {
    let node = json!({ "id": "q", "type": "Questioner", "configs": {
        "question_content": "Hello {{ nobody }}", "max_response": 99, "allow_node_break": true } });
    let imported = import_flow(&node.to_string()).unwrap();
    assert_eq!(imported.flow["steps"], json!([{ "id": "q", "type": "questioner", "allowExit": true }]));
    assert!(notes(&imported).contains("nobody") && notes(&imported).contains("\"maxRounds\" was left out"));
}

#[test]
fn a_flow_is_left_as_it_is() {
    let flow = json!({ "id": "hello", "steps": [{ "id": "hi", "type": "say", "text": "Hello" }] });
    let imported = import_flow(&flow.to_string()).unwrap();
    assert_eq!((imported.format, imported.flow), (ImportFormat::Flow, flow));
}
