// biome-ignore-all lint/suspicious/noTemplateCurlyInString: ${NAME} is how a flow names a variable.
import type { ProblemKind } from "../../../generated/types.js";

export const fr: Record<ProblemKind, string> = {
  // The file
  empty_file: "le flow est vide ({0})",
  cut_short: "le flow est tronqué ({0})",
  not_json: "le flow n’est pas du JSON valide ({0})",
  not_a_flow: 'un flow est un objet avec "id" et "steps"',
  too_large: "un flow fait au plus 1 Mio",
  too_deep: "un flow a au plus {0} niveaux d’imbrication",
  needs_full: "demande la version complète du wasm",
  needs_jinja: "demande la version du wasm avec Jinja, ou la version complète",

  // The type of a value
  missing: 'manque ; ajoutez "{0}"',
  blank: "ne doit pas être vide",
  empty_list: "est vide ; ajoutez au moins un élément",
  expected_boolean: "doit être true ou false",
  expected_string: "doit être un texte entre guillemets droits",
  expected_text: "doit être un texte",
  expected_integer: "doit être un nombre entier",
  expected_integer_within: "doit être un nombre entier de {0} à {1}",
  expected_number: "doit être un nombre",
  expected_number_within: "doit être un nombre de {0} à {1}",
  expected_number_or_text: "doit être un nombre ou un texte",
  expected_date: "doit être une date, AAAA-MM-JJ",
  expected_time: "doit être une heure, HH:MM:SS",
  expected_datetime: "doit être une date et une heure, AAAA-MM-JJ HH:MM:SS",
  expected_list: "doit être une liste",
  expected_object: "doit être un objet",
  expected_choices: "doit être une liste, ou un seul texte avec des virgules",
  expected_reference: "doit être ÉTAPE.NOM, inputs.NOM, memory.NOM ou sys.NOM",
  expected_binding: 'doit être { "value": … }, { "ref": … } ou { "expr": … }',
  expected_now: 'doit être "now", ou de la forme "now+14d" (m, h, d, w, mo, y)',
  expected_duration: 'doit être une durée comme "1d" ou "30m" (m, h, d, w, mo, y)',
  expected_locale: "doit être un code de langue, comme fr ou pt-BR",
  expected_redirect:
    "doit commencer par http:// ou https:// et un hôte écrit en toutes lettres, comme https://example.org/",
  expected_url: "doit être une adresse qui commence par http://, https:// ou ${NAME}",
  expected_origin: "doit être un site comme https://www.example.org, sans chemin, ou *",
  expected_email: "doit être une adresse e-mail ou ${NAME}",
  not_an_email_field: 'doit désigner un champ qui a "format": "email"',
  not_a_reference:
    "« {0} » n’est pas une référence ; écrivez STEP_ID.NAME, inputs.NAME, memory.NAME ou sys.NAME",
  expected_results: 'doit être true, ou un objet avec "webhook" ou "email"',

  // Names
  invalid_name: "un nom compte 1 à 64 lettres (a à z), chiffres, _ ou -",
  invalid_variable_name:
    "le nom d’une entrée est fait de lettres, de chiffres et de _, et ne commence pas par un chiffre",
  reserved_name: "JavaScript réserve ce nom ; choisissez-en un autre",
  output_name: "est déjà une sortie de l’étape ; choisissez un autre nom",
  step_id_taken: "l’identifiant « {0} » est pris ; donnez à chaque étape le sien",
  field_name_taken: "un autre champ porte ce nom ; donnez à chacun le sien",
  tool_name_taken: "ce nom est pris ; donnez à chaque outil le sien",
  listed_twice: "figure deux fois ; retirez-en une",
  unknown_key: "clé inconnue « {0} »",
  unknown_value: "valeur inconnue « {0} »",
  unknown_message: "texte intégré inconnu « {0} »",
  unknown_placeholder: "emplacement inconnu « {0} »",
  unknown_step: "aucune étape précédente ne s’appelle « {0} »",
  unknown_output: "nom inconnu dans {1} : « {0} »",
  unknown_memory: "mémoire inconnue « {0} »",
  unknown_tool: "outil inconnu « {0} »",
  unknown_field: "champ inconnu « {0} »",
  unknown_comparable_field: "aucun champ comparable ne s’appelle « {0} »",
  unknown_variable: "« {0} » n’est pas une entrée de l’étape",
  unknown_locale: "« {0} » n’est pas une langue du flow",

  // Languages
  locale_and_locales: 'un flow prend soit "locale", soit "locales"',
  too_many_locales: "un flow a au plus {0} langues",
  needs_locales: 'un texte en plusieurs langues demande "locales" dans le flow',
  missing_translation: "n’a pas de texte en « {0} » ; ajoutez-le",

  // Steps
  too_many_steps: "un flow a au plus {0} étapes",
  steps_too_deep: "les étapes s’imbriquent sur {0} niveaux au plus",
  times_or_over: 'une répétition prend soit "times", soit "over"',
  nothing_to_review: "un récapitulatif doit suivre un questionneur qui a des champs",
  question_too_long: "une question a au plus {0} caractères",
  needs_labels_place: "doit contenir {0}, là où vont les libellés manquants",
  display_needs_ref: "demande une référence",
  invalid_header: "un en-tête n’a ni saut de ligne ni caractère de contrôle",

  // Fields
  too_many_fields: "une étape a au plus {0} champs",
  too_many_choices: "un champ a au plus {0} choix",
  no_choices: 'ne liste aucun choix ; ajoutez-en un, ou retirez "enum"',
  choice_listed_twice: "« {0} » figure deux fois ; retirez-en un",
  needs_enum: "demande des choix",
  only_for_strings: "ne vaut que pour un texte",
  only_for_free_text: "ne vaut que pour un texte sans choix",
  only_for_open_text: "ne vaut que pour un texte libre ou un nom, sans choix, motif ni verbatim",
  scale_needs_range: "ne vaut que pour un nombre entier, avec un minimum et un maximum fixes, et sans choix",
  scale_points: "compte de 2 à {0} points\u00a0; changez le minimum ou le maximum",
  stars_from_one: "les étoiles se comptent à partir de 1\u00a0; mettez le minimum à 1",
  expected_days: 'doit figurer sous un jour tel que "mon", "tue-sat" ou "mon,wed"',
  expected_hours: 'doit être une plage horaire telle que "09:00-17:30"',
  expected_every: 'doit être une durée telle que "15m" ou "1h", d’un jour au plus',
  expected_closed_days:
    'doit être un jour tel que "2027-08-01" ou "12-25", ou un premier et un dernier jour séparés par /',
  never_open: "n’est jamais ouvert",
  too_many_items: "compte plus de {0} éléments",
  only_for_times: "ne vaut que pour une heure",
  unknown_date_field: 'champ de date inconnu : "{0}"',
  only_for_dates: "ne vaut que pour une date, avec ou sans heure",
  only_for_files: 'ne vaut que pour le type "file"',
  not_for_files: 'ne vaut pas pour le type "file"',
  expected_media_type: 'doit être un type de média, comme "image/*" ou "application/pdf"',
  file_goes_nowhere:
    'rien ne conserverait le fichier\u00a0; ajoutez "results": true au parcours, ou un outil',
  only_for_ordered_types:
    "vaut pour les nombres, les dates et les heures ; changez le type, ou utilisez minLength et maxLength",
  below_minimum: 'ne doit pas être inférieur à "{0}"',
  invalid_pattern: "n’est pas un motif valide ({0})",
  invalid_default: "enfreint les règles du champ",
  field_or_ref: 'une condition prend soit "field", soit "ref"',
  expected_date_operand:
    "doit être une date comme 2027-03-12, ou « now », ou de la forme « now+14d » (m, h, d, w, mo, y)",
  expected_time_operand: "doit être une heure comme 14:30, ou « now », ou de la forme « now+2h »",
  circular_conditions: "ces conditions tournent en rond ; retirez-en une",

  // Templates
  invalid_template: "le Jinja est incorrect ({0})",
  template_too_long: "un texte avec plus de Jinja que {{ name }} a au plus {0} caractères",
  renders_too_much: "un texte Jinja produit au plus {0} caractères",
  runs_too_long: "un texte Jinja exécute au plus {0} instructions, et une grande valeur en compte beaucoup",
  no_namespace: "namespace n’est pas disponible ; utilisez des filtres comme sum, map ou selectattr",

  // Warnings
  never_of_type: '{0} ne correspondra jamais, car {1} est de type "{2}"',
  never_a_choice: "{0} ne correspondra jamais, car ce n’est pas une des valeurs de {1} : {2}",
  never_a_list: "{0} ne correspondra jamais, car {1} est une liste de choix",
  unreachable: "ne s’exécute jamais, car le flow est déjà terminé",
  withheld_from_confirmation: "{0} est un texte libre du visiteur : la confirmation affiche « … » à sa place",
  slow_pattern:
    "est lent sur un long texte, et n’accepte donc que {0} caractères ; simplifiez-le, ou fixez maxLength",
  untranslated_messages: "il n’y a pas de textes intégrés pour {0}, ceux-ci sont donc en anglais : {1}",
  missing_url_argument: "n’a pas « {0} », que prend l’adresse de l’outil",
  argument_outside_path: "{0} est envoyé tel quel, car seul le chemin prend des arguments",
};
