import type { en } from "./en.js";

export const fr: typeof en = {
  publishFlow: "Publier",
  publishing: "Publication…",
  "standing.draft": "Non publié",
  "standing.live": "En ligne",
  "standing.changed": "Modifications non publiées",
  onTheServer: "Sur le serveur",
  orPublished: "Ou ouvrez un flow publié :",
  flowDeletedStaysLive: "« {0} » est supprimé de ce navigateur. Il reste en ligne.",
  signIn: "Se connecter",
  signInText: "Une seule connexion permet de publier des flows et de lire leurs résultats.",
  key: "Clé",
  keyHint:
    "La clé du propriétaire, ou celle qu’on vous a remise pour un flow. « askback start » affiche aussi un lien de connexion.",
  wrongKey: "Le serveur ne connaît pas cette clé.",
  signInLinkUsed:
    "Ce lien de connexion a déjà servi ou a expiré. Le serveur en affiche un nouveau à chaque démarrage.",
  account: "Compte",
  signedInAsOwner: "Connecté en tant que propriétaire",
  signedInAsClient: "Connecté pour le flow {0}",
  signOut: "Se déconnecter",
  signOutHint: "Le travail non publié reste dans ce navigateur.",
  serverSilent: "Le serveur n’a pas répondu. Votre flow est toujours dans ce navigateur.",
  "refusal.unauthorized": "Vous n’êtes plus connecté.",
  "refusal.forbidden": "Votre clé ne permet pas cette modification. Demandez au propriétaire du serveur.",
  "refusal.rate_limited": "Trop de tentatives. Attendez une minute, puis réessayez.",
  "refusal.edit_conflict":
    "Quelqu’un vient de publier ce flow : rien n’a été modifié. Vérifiez, puis réessayez.",
  "refusal.flow_in_file": "Le serveur lit ce flow dans un fichier : il ne peut pas être modifié ici.",
  notPublishedYet: "Rien n’a été publié. Corrigez d’abord ceci :",
  notPublishedLiveStays:
    "Rien n’a été publié, et les visiteurs gardent la version en ligne. Corrigez d’abord ceci :",
  flowName: "Nom du chat",
  flowNameHint: "Les visiteurs le voient en titre.",
  flowNameExample: "Réserver une table",
  address: "Fin du lien",
  addressLetters: "Utilisez de 1 à 64 lettres (a à z), chiffres, - ou _.",
  addressInFile: "Un fichier du serveur utilise déjà ce lien. Choisissez-en un autre.",
  addressTaken:
    "« {0} » est en ligne à ce lien. Si vous le remplacez, il reste parmi les versions précédentes.",
  collectsNothing:
    "Ce flow n’a pas encore de champ : ses résultats ne contiendront aucune valeur. Ajoutez un champ pour chaque chose demandée.",
  replaceFlow: "Le remplacer",
  heldInFile:
    "Le serveur lit ce flow dans un fichier. Pour le modifier, exportez-le à la place de ce fichier. Ici, vous pouvez en publier une copie, avec son propre lien.",
  publicChoice:
    "Toute personne ayant le lien pourra déclencher les outils et les agents de ce flow. Sinon, le flow n’a pas de lien.",
  conflict: "Quelqu’un d’autre a publié",
  conflictApart:
    "Ce flow a été publié pendant que vous le modifiiez. Les modifications portent sur des endroits différents : les deux peuvent être publiées.",
  conflictOverlaps:
    "Ce flow a été publié pendant que vous le modifiiez, et les modifications ne peuvent pas être réunies.",
  conflictHint:
    "Rien n’est perdu : leur version reste parmi les précédentes et, si vous la prenez, la vôtre reste en copie dans ce navigateur.",
  theirChanges: "Leurs modifications",
  yourChanges: "Vos modifications",
  takeTheirs: "Prendre la leur",
  publishMine: "Publier la mienne seule",
  publishBoth: "Publier les deux",
  changesInCopy: "Vos modifications non publiées sont gardées en copie, dans le menu des flows.",
  noChanges: "Aucune différence.",
  moreChanges: "Et {0} de plus.",
  "key.enum": "Choix",
  "key.origins": "Sites",
  "key.when": "Condition",
  versions: "Versions",
  publishedVersions: "Versions publiées",
  publishedSince:
    "Quelqu’un a publié depuis. Publier montre les deux versions avant de changer quoi que ce soit.",
  discardChanges: "Les abandonner",
  changesDiscarded: "Les modifications non publiées sont abandonnées.",
  earlierVersion: "Une version précédente",
  "by.owner": "par le propriétaire",
  "by.key": "avec la clé d’un client",
  "by.file": "depuis un fichier",
  showVersion: "Comparer à la version en ligne",
  hideVersion: "Masquer",
  goBackToVersion: "Revenir à cette version",
  versionRestored: "Cette version est de nouveau en ligne.",
  withdraw: "Mettre hors ligne…",
  withdrawHint:
    "Hors ligne, son lien et les clés de ses clients ne fonctionnent plus. Ses résultats restent.",
  withdrawSure:
    "Mettre « {0} » hors ligne ? Son lien ne fonctionnera plus, et les clés de ses clients seront révoquées.",
  withdrawn: "Le flow est hors ligne. Il reste dans ce navigateur, et vous pouvez le republier.",
  nowLive: "« {0} » est en ligne.",
  sharingOlder: "Les visiteurs ont la version publiée, sans vos dernières modifications.",
  visitorsLink: "Lien pour les visiteurs",
  openChat: "Ouvrir le chat",
  seeResults: "Voir les résultats",
  qrCode: "QR code du lien",
  download: "Télécharger",
  linkIsLocal:
    "Ce lien ne s’ouvre que sur cet ordinateur. Pour les autres, lancez le serveur à une adresse publique, et indiquez-la avec --public-url.",
  resultsOff:
    "Ce flow ne garde aucun résultat. Pour lire les réponses des visiteurs, activez leur conservation dans ses réglages, sous Résultats.",
  noMail:
    "L’e-mail n’est pas configuré sur le serveur : aucun résultat n’est envoyé par e-mail. Il lui faut ASKBACK_SMTP_URL et ASKBACK_SMTP_FROM.",
  noModel:
    "Aucun modèle n’est configuré sur le serveur. Le chat fonctionne sans, et redemande en cas de doute.",
  noModelForAgent: "Aucun modèle n’est configuré sur le serveur : l’agent de ce flow échouera.",
  untrustedProxy:
    "Les requêtes passent par un proxy en {0} : tous les visiteurs partagent les limites d’un seul et seront vite refusés. Si ce proxy est le vôtre, lancez le serveur avec --trust-proxy {0}.",
  onYourSite: "Sur votre site",
  siteAddress: "Adresse de votre site",
  getSnippet: "Obtenir le code",
  allowSite: "Ajouter ce site",
  notASite: "Saisissez l’adresse de votre site, par exemple www.example.org.",
  worksOn: "Il fonctionne sur :",
  anySite: "tous les sites",
  sitesInFile: "Pour autoriser un site, ajoutez-le à « origins » dans le fichier du flow, sur le serveur.",
  sitesByOwner: "Seul le propriétaire du serveur peut autoriser un site.",
  serverNotHttps:
    "Un site en https ne peut pas charger le chat depuis un serveur en http. Donnez d’abord une adresse https au serveur.",
  chatLook: "Affichage du chat",
  lookBubble: "Une bulle dans le coin",
  lookInline: "Dans la page",
  clientKeys: "Clés pour un client",
  clientKeysHint:
    "La clé d’un client n’ouvre que ce flow : ses résultats, ses textes et ses questions. Elle ne montre aucun secret.",
  keyName: "Pour qui",
  makeKey: "Créer une clé",
  newKey: "La nouvelle clé",
  keyShownOnce:
    "Copiez-la maintenant : elle ne sera plus affichée. Votre client s’en sert sur {0} pour les résultats, ou sur {1} pour modifier.",
  unnamedKey: "Clé sans nom",
  revoke: "Révoquer…",
  revokeSure: "Révoquer « {0} » ? Qui la détient est déconnecté pour de bon.",
  withVisitors: "Avec les visiteurs",
  publishFirst: "Publiez le flow pour obtenir son lien, un QR code et le code pour votre site.",
  editableCopy: "Une copie pour un autre auteur",
  needsServer: "Les visiteurs ont besoin d’un serveur askback, et cette page n’en a pas.",
  goLiveExport: "Exportez le fichier du flow.",
  goLiveStart:
    "Installez askback sur une machine accessible aux visiteurs, lancez « askback start », et ouvrez le lien affiché.",
  goLivePublish:
    "Importez-y le fichier, puis cliquez sur Publier. Vous obtenez le lien, un QR code et le code pour votre site.",
  fromFiles: "Ou servez le fichier depuis un dossier",
  fromFilesHint:
    "Placez le fichier exporté dans un dossier « flows », et lancez cette commande à côté, sur la machine qui porte l’adresse du serveur. Le chat est alors à {0}.",
  command: "Commande",
};
