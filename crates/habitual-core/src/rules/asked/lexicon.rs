//! The words that the grammar knows: in lower case, without apostrophes, and with commas between phrases.

pub const JOINS: &str = ", and then but so y e et und и puis dann";
/// These may stand before an order without changing it.
pub const LEADS: &str = "please pls plz kindly just now ok okay yes yeah yep sure alright great good cool nice perfect \
    thanks lgtm also finally first next lastly afterwards always simply quickly only go ahead git force stage add \
    por favor ahora agora sí sim oui ja bitte jetzt das alles maintenant да теперь пожалуйста давай";
pub const REQUESTS: &str = "can you, could you, would you, will you, can u, can we, could we, you can, you may, \
    you should, you must, we can, we should, lets, let us, want you to, need you to, like you to, told you to, \
    asked you to, i want to, like to, need to, time to, free to, forget to, you forgot to, remember to, sure to, sure you, \
    ready to, good to, ok to, okay to, fine to, safe to, try to, proceed to, permission to, why dont you, why dont we, why not, \
    puedes, pode, peux-tu, kannst du, можешь";
pub const OFFERS: &str = "should i, shall i, can i, may i, should we, shall we, me to, i can, i could, ill, i will, \
    ready to, ok to, okay to, good to, happy to, want to, like to, quieres que, quer que eu, posso, soll ich";
pub const NEGATIONS: &str = "dont not never no without stop avoid skip hold before until cant cannot shouldnt wont nor \
    neither didnt doesnt isnt arent wasnt mustnt neednt wouldnt refrain wait early nicht kein keine keinen ohne não \
    nao sem sin nunca ne pas sans не без non";
/// These put the deed off, or give it to the user.
pub const DEFERRALS: &str = "later myself tomorrow tonight eventually manually nothing none nicht pas später después \
    depois mañana позже";
pub const ENQUIRIES: &str = "why did didnt have has was were how what whats which where who should is are does";
pub const CONDITIONS: &str = "if when whenever once after until till unless cuando quando wenn quand когда";
pub const DETERMINERS: &str = "the that this these those last previous latest first which what each every your my our \
    same recent earlier";
pub const PRONOUNS: &str = "it this that these those them everything all both what whats whatever";
pub const PREPOSITIONS: &str = "to for of in on into onto from with as about per at by";
/// After the word, these show that it was the subject: "commit signing is broken".
pub const PREDICATES: &str = "is are was were isnt arent has have had should must will doesnt didnt wont broke breaks \
    fails failed failing works worked looks seems needs keeps takes hangs gives introduced caused";
/// After these the word is half of a noun.
pub const COMPOUNDS: &str = "message messages msg history hash log hook hooks id sha notification notifications button \
    convention conventions format style template script access error errors";
pub const MAKING_VERBS: &str = "make create do open raise submit finish complete add prepare prep cut run write generate \
    update use want need retry redo try haz hacer haga hagas faz faça fazer fais faire mach mache сделай сделать";
pub const REWRITING_VERBS: &str = "amend squash reword";
pub const GROUPING_VERBS: &str = "split break separate combine group put save wrap turn";
pub const GIT_THINGS: &str = "change changes commit commits branch branches tag tags code fix fixes work update updates \
    files rest repo repository remote origin upstream main master github gitlab git pr release";
/// What else one commits or pushes to.
pub const OTHER_THINGS: &str = "array stack queue list vec vector buffer heap channel transaction transactions offset \
    offsets memory approach back down aside harder";
/// A question with one of these is a request.
pub const POLITE: &str = "can you, could you, would you, will you, can u, can we, could we, why dont, why not, \
    please, puedes, pode, peux-tu, kannst du, можешь";
/// These may stand before a request: "I think we should".
pub const ASIDES: &str = "i id we you youre were its it is this are am im think guess be do dont feel make would \
    looks have my";
/// A verb after one of these is no order.
pub const SUBJECTS: &str = "i you we they it he she to will would can cant could should might may must the a \
    last";
pub const APPROVALS: &str = "told asked instructed approve approves approved approval review reviews reviewed \
    confirms confirmation says agrees";
/// The user will give the word.
pub const WAITS: &str = "ask me, ask first, with me, wait for me, my approval, my ok, my go, my signal, my \
    say-so, with my permission, let me review, let me check, let me look, let me test, not yet, not now";
/// Every verb that "and" joins to these is only described.
pub const DESCRIPTIONS: &str = "how to, script to, script that, job to, workflow to, workflow that, hook to, it \
    will, it should, did you, have you";
/// A ban with no other object is on the deed itself.
pub const GENERALITIES: &str = "anything any yet at for right of after changes change code work anymore today \
    though actually";
