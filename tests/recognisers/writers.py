"""An utterance as each recogniser would write it, and the evidence that its format can hold.

The two are written apart, so that a reader is checked against the vendor's layout and not against itself.
"""

import math
from xml.sax.saxutils import escape

import orjson

from callroute.messages import Hypothesis, Utterance, Word


def confidence(rank):
    """A stand-in for the hosted recognisers' scores from 0 to 1."""
    return round(0.9 * 0.85**rank, 6)


def _words(hypothesis):
    return hypothesis.words or []


def _top(utterance):
    return utterance.nbest[0] if utterance.nbest else Hypothesis("")


def google(utterance, start="startTime", end="endTime"):
    alternatives = [{"transcript": each.text} for each in utterance.nbest]
    if not alternatives:
        return {"totalBilledTime": "3s", "requestId": "1"}
    alternatives[0]["confidence"] = confidence(0)
    alternatives[0]["words"] = [
        {start: f"{w.start:.3f}s", end: f"{w.end:.3f}s", "word": w.word, "confidence": w.confidence}
        for w in _words(_top(utterance))
    ]
    return {"results": [{"alternatives": alternatives, "languageCode": "en-us"}], "totalBilledTime": "3s"}


def google_v2(utterance):
    return google(utterance, "start_offset", "end_offset")


def azure(utterance):
    def entry(rank, each):
        words = [
            {
                "Word": w.word,
                "Offset": round(w.start * 1e7),
                "Duration": round((w.end - w.start) * 1e7),
                "Confidence": w.confidence,
            }
            for w in _words(each)
        ]
        texts = dict.fromkeys(("Lexical", "ITN", "MaskedITN"), each.text)
        return {
            "Confidence": confidence(rank),
            **texts,
            "Display": each.text.capitalize() + ".",
            "Words": words,
        }

    entries = [entry(rank, each) for rank, each in enumerate(utterance.nbest)]
    return {"RecognitionStatus": "Success" if entries else "NoMatch", "Offset": 0, "NBest": entries}


def aws(utterance):
    def alternative(each):
        items = [
            {
                "type": "pronunciation",
                "content": w.word,
                "confidence": str(w.confidence),
                "start_time": str(w.start),
                "end_time": str(w.end),
            }
            for w in _words(each)
        ]
        stop = [{"type": "punctuation", "content": ".", "confidence": "0.0"}] if items else []
        return {"transcript": each.text.capitalize() + ".", "items": items + stop}

    results = {
        "transcripts": [{"transcript": _top(utterance).text}],
        "segments": [{"alternatives": list(map(alternative, utterance.nbest))}] if utterance.nbest else [],
    }
    return {"jobName": utterance.id, "results": results, "status": "COMPLETED"}


def aws_streaming(utterance):
    top = _top(utterance)
    items = [
        {
            "Content": w.word,
            "Type": "pronunciation",
            "StartTime": w.start,
            "EndTime": w.end,
            "Confidence": w.confidence,
        }
        for w in _words(top)
    ]
    partial = {"IsPartial": True, "Alternatives": [{"Transcript": top.text[:9]}]}
    final = {"IsPartial": False, "Alternatives": [{"Transcript": top.text, "Items": items}]}
    return [{"Transcript": {"Results": [result]}} for result in (partial, final)]


def deepgram(utterance):
    alternatives = [
        {
            "transcript": each.text,
            "confidence": confidence(rank),
            "words": [
                {"word": w.word, "start": w.start, "end": w.end, "confidence": w.confidence}
                for w in _words(each)
            ],
        }
        for rank, each in enumerate(utterance.nbest)
    ]
    return {"metadata": {"channels": 1}, "results": {"channels": [{"alternatives": alternatives}]}}


def watson(utterance):
    alternatives = [{"transcript": each.text + " "} for each in utterance.nbest]
    if not alternatives:
        return {"result_index": 0, "results": []}
    words = _words(_top(utterance))
    alternatives[0] |= {
        "confidence": confidence(0),
        "timestamps": [[w.word, w.start, w.end] for w in words],
        "word_confidence": [[w.word, w.confidence] for w in words],
    }
    return {"result_index": 0, "results": [{"final": True, "alternatives": alternatives}]}


def riva(utterance):
    def word(w):
        times = {"startTime": round(w.start * 1000), "endTime": round(w.end * 1000)}
        return {"word": w.word, **times, "confidence": math.log(w.confidence or 1)}

    alternatives = [
        {"transcript": each.text + " ", "confidence": each.score, "words": list(map(word, _words(each)))}
        for each in utterance.nbest
    ]
    return {"results": [{"alternatives": alternatives, "channelTag": 1, "audioProcessed": 3.2}]}


def vosk(utterance):
    alternatives = [
        {
            "confidence": each.score,
            "text": " " + each.text,
            "result": [{"word": w.word, "start": w.start, "end": w.end} for w in _words(each)],
        }
        for each in utterance.nbest
    ]
    return {"alternatives": alternatives or [{"confidence": 1.0, "text": ""}]}


def whisper(utterance):
    top = _top(utterance)
    words = [
        {"word": " " + w.word, "start": w.start, "end": w.end, "probability": w.confidence}
        for w in _words(top)
    ]
    text = f" {top.text.capitalize()}." if top.text else ""
    segment = {
        "id": 0,
        "text": text,
        "avg_logprob": -0.3,
        "no_speech_prob": 0.01,
        "temperature": 0.0,
        "words": words,
    }
    return {"text": text, "language": "en", "segments": [segment]}


def nlsml(utterance):
    interpretations = "".join(
        f'  <interpretation confidence="{confidence(rank)}">\n    <instance>{escape(each.text)}</instance>\n'
        f'    <input mode="speech">{escape(each.text)}</input>\n  </interpretation>\n'
        for rank, each in enumerate(utterance.nbest)
    )
    inside = interpretations or "<interpretation><instance/><input><noinput/></input></interpretation>"
    return f'<?xml version="1.0"?>\n<result xmlns="urn:ietf:params:xml:ns:mrcpv2">\n{inside}</result>'


def kaldi(utterance):
    texts = [each.text for each in utterance.nbest] or [""]
    return "\n".join(sorted(f"{utterance.id}-{rank} {text} " for rank, text in enumerate(texts, 1)))


def ctm(utterance):
    lines = [
        f"{utterance.id} 1 {w.start:.2f} {w.end - w.start:.2f} {w.word} {w.confidence}"
        for w in _words(_top(utterance))
    ]
    return "\n".join(lines)


WRITERS = {
    writer.__name__: writer
    for writer in (
        google,
        google_v2,
        azure,
        aws,
        aws_streaming,
        deepgram,
        watson,
        riva,
        vosk,
        whisper,
        nlsml,
        kaldi,
        ctm,
    )
}


def format_of(writer):
    return writer.partition("_")[0]


def write(writer, utterance):
    payload = WRITERS[writer](utterance)
    return payload.encode() if isinstance(payload, str) else orjson.dumps(payload)


def evidence(writer, utterance):
    """The same utterance in our own format, with no more than this writer's can hold."""
    name = format_of(writer)
    alone = writer in ("aws_streaming", "whisper", "ctm")

    def score(rank, each):
        if name in ("azure", "deepgram", "nlsml") or (name in ("google", "watson") and rank == 0):
            return math.log(confidence(rank))
        return {"riva": each.score, "vosk": each.score, "whisper": -0.3}.get(name)

    def word(w):
        unset = {"google": (0,), "azure": (0,), "riva": (0, 1), "vosk": (w.confidence,)}.get(name, ())
        return Word(w.word, w.start, w.end, confidence=None if w.confidence in unset else w.confidence)

    nbest = [
        Hypothesis(
            each.text,
            score(rank, each),
            None if name in ("nlsml", "kaldi") else list(map(word, _words(each))) or None,
        )
        for rank, each in enumerate(utterance.nbest[:1] if alone else utterance.nbest)
    ]
    return Utterance(utterance.id, nbest, source=name)
