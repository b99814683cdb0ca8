from .certificate_file import certificate_json as certificate_json
from .predictions import PredictionsFile as PredictionsFile, predictions_file as predictions_file
from .report import report_html as report_html
from .script import Call as Call, Origin as Origin, rebuild_script as rebuild_script
